/** Methods that test the command line: they loop, recurse, exit, throw and print without end. */
public class Awkward {
    static class Stuck {
        static {
            spin();
        }

        static int get() {
            return 1;
        }
    }

    static int depth;

    static void spin() {
        while (depth >= 0) {}
    }

    static int hoard() {
        Object[] chain = null;
        while (true) {
            chain = new Object[] {chain, new long[1000]};
        }
    }

    static void descend(long a, long b, long c) {
        depth++;
        descend(b, c, a);
    }

    static int twice(int value) {
        return 2 * value;
    }

    static long twice(long value) {
        return 2 * value;
    }

    static byte[] flip(byte[] bytes) {
        System.out.println("not a result");
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] ^= -1;
        }
        return bytes;
    }

    static char last(String text) {
        return text.charAt(text.length() - 1);
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "spin" -> spin();
            case "exit" -> System.exit(7);
            case "throw" -> throw new IllegalStateException(arguments[1]);
            case "clock" -> System.out.println(System.nanoTime());
            case "echo" -> System.out.println((char) System.in.read());
            case "chatter" -> {
                while (true) {
                    System.out.println("more");
                }
            }
            default -> {
                // How deep the stack goes is the one thing that rightly differs from mode to mode.
                try {
                    descend(1, 2, 3);
                } catch (StackOverflowError expected) {
                    System.out.println(depth);
                }
            }
        }
    }
}
