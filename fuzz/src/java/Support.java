import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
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

    static class Cell implements Shape, AutoCloseable, Cloneable {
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

        Cell copy() {
            try {
                return (Cell) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        synchronized int bump(int step) {
            return i += step;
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

    /** Reaches the members of a cell by name. */
    static class Mirror {
        static final Method AREA;
        static final Field WIDE;
        static final MethodHandle BUMP;

        static {
            try {
                AREA = Cell.class.getDeclaredMethod("area", int.class);
                WIDE = Cell.class.getDeclaredField("j");
                BUMP = MethodHandles.lookup().unreflect(Cell.class.getDeclaredMethod("bump", int.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static int area(Cell cell, int scale) throws Throwable {
            try {
                return (Integer) AREA.invoke(cell, scale);
            } catch (InvocationTargetException e) {
                return e.getCause().toString().length();
            }
        }

        static int swap(Cell cell, int value) throws Throwable {
            long old = WIDE.getLong(cell);
            WIDE.set(cell, value);
            return (int) old;
        }

        static int bump(Cell cell, int step) throws Throwable {
            return (int) BUMP.invokeExact(cell, step);
        }
    }

    static class Atomic {
        static final VarHandle INT = handle("i", int.class);
        static final VarHandle LONG = handle("j", long.class);
        static final VarHandle NEXT = handle("next", Cell.class);

        static VarHandle handle(String name, Class<?> type) {
            try {
                return MethodHandles.lookup().findVarHandle(Cell.class, name, type);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static long release(Cell cell, long value) {
            LONG.setVolatile(cell, value);
            VarHandle.fullFence();
            return (long) LONG.getVolatile(cell);
        }
    }

    /** Enough calls for a reflective member to get hot. */
    static int reflect(int kind, Cell cell, int value) {
        try {
            int sum = 0;
            for (int i = 0; i < 40; i++) {
                sum += kind == 0 ? Mirror.area(cell, value + i) : kind == 1 ? Mirror.swap(cell, value + i) : Mirror.bump(cell, value);
            }
            return sum;
        } catch (Throwable e) {
            throw new AssertionError(e);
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
