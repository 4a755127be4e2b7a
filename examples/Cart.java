/** Makes garbage for a reason that is easy to miss. docs/reports.md tracks it down. */
public class Cart {
    record Price(long cents) {
        Price plus(Price other) {
            return new Price(cents + other.cents);
        }

        Price withTax(int percent) {
            return new Price(cents + cents * percent / 100);
        }
    }

    static Price lastItem;

    static long total(int[] items) {
        Price sum = new Price(0);
        for (int cents : items) {
            Price item = new Price(cents).withTax(19);
            lastItem = item;
            sum = sum.plus(item);
        }
        return sum.cents();
    }

    public static void main(String[] arguments) {
        int[] items = new int[100];
        for (int i = 0; i < items.length; i++) {
            items[i] = 99 + 7 * i;
        }
        long revenue = 0;
        for (int order = 0; order < 500_000; order++) {
            revenue += total(items);
        }
        System.out.println(revenue);
    }
}
