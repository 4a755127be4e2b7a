import java.util.function.IntBinaryOperator;

/** What the generated programs share. */
class Support {
    interface Shape {
        int area(int scale);

        default int twice(int scale) {
            return area(scale) + area(scale + 1);
        }
    }

    record Pair(int first, long second) implements Shape {
        public int area(int scale) {
            return first * scale + (int) second;
        }
    }

    enum Mood { CALM, GLAD, GRIM }

    static class Cell implements Shape, AutoCloseable {
        boolean z;
        byte b;
        char c;
        short s;
        int i;
        long j;
        float f;
        double d;
        String t = "";
        Cell next = this;

        Cell(int i) {
            this.i = i;
        }

        public int area(int scale) {
            return i++ * scale;
        }

        public void close() {
            show("closed " + 100 / (i | 1));
        }
    }

    static class Twin extends Cell {
        Twin(int i) {
            super(~i);
        }

        public int area(int scale) {
            return super.area(scale) / scale;
        }
    }

    static int apply(IntBinaryOperator operator, int left, int right) {
        return operator.applyAsInt(left, right);
    }

    static String cut(String text) {
        return text.length() > 24 ? text.substring(text.length() - 12) : text;
    }

    static void show(Object value) {
        String text = String.valueOf(value);
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            System.out.print(c >= ' ' && c <= '~' ? String.valueOf(c) : "<" + (int) c + ">");
        }
        System.out.println();
    }

    /** The messages of other exceptions are the library's own business. */
    static void fault(Throwable fault) {
        boolean fixed = fault instanceof ArithmeticException || fault instanceof ArrayIndexOutOfBoundsException
                || fault instanceof NegativeArraySizeException || fault instanceof IllegalStateException;
        String text = fixed ? fault.toString() : fault.getClass().getName();
        for (StackTraceElement frame : fault.getStackTrace()) {
            if (frame.getClassName().startsWith("P") || frame.getClassName().startsWith("Support")) {
                text += " " + frame.getMethodName() + ":" + frame.getLineNumber();
            }
        }
        show(text);
    }
}
