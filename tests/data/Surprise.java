/** Runs hot, makes garbage, and then takes a branch that it has never taken. */
public class Surprise {
    static Object sink;

    static int warm(int x) {
        return x + 1;
    }

    static int hot(int x) {
        if (x < 0) {
            return 7;
        }
        for (int i = 0; i < 20; i++) {
            sink = new int[16];
            x += i;
        }
        return x;
    }

    public static void main(String[] arguments) {
        int sum = 0;
        for (int i = 0; i < 3000; i++) {
            sum += warm(i);
        }
        for (int i = 0; i < 10000; i++) {
            sum += hot(i);
        }
        System.out.println(sum + hot(-1));
    }
}
