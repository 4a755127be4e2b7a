/** Runs a loop that is worth unrolling: 101 loads for each store. */
public class Unrolled {
    static int total;

    static void sum(int[] numbers) {
        int sum = 0;
        for (int i = 0; i < numbers.length; i++) {
            sum += numbers[i];
        }
        total = sum;
    }

    public static void main(String[] arguments) {
        int[] numbers = new int[101];
        for (int i = 0; i < 20_000; i++) {
            sum(numbers);
        }
    }
}
