package jdk.internal.core.android;

/** The library's frames in a stack trace, as ART has them. Programs count frames to find their caller. */
public final class Frames {
    private static final int NATIVE_LINE = -2;
    private static final int UNKNOWN_LINE = -1;

    private static final String CLASS = "java.lang.Class";
    private static final String CONSTRUCTOR = "java.lang.reflect.Constructor";
    private static final String METHOD = "java.lang.reflect.Method";

    private final StackTraceElement[] frames;
    private int count;

    private Frames(int capacity) { frames = new StackTraceElement[capacity]; }

    public static StackTraceElement[] asOnArt(StackTraceElement[] ours) {
        Frames result = new Frames(3 * ours.length);
        for (int i = 0; i < ours.length; i++) {
            StackTraceElement frame = ours[i];
            if (is(frame, METHOD, "invoke") || is(frame, CLASS, "newInstance")) {
                result.add(frame.getClassName(), frame.getMethodName(), NATIVE_LINE);
            } else if (is(frame, CONSTRUCTOR, "newInstance")) {
                // Class.newInstance is native, and runs the constructor itself.
                if (i + 1 < ours.length && is(ours[i + 1], CLASS, "newInstance")) continue;
                result.add(CONSTRUCTOR, "newInstance0", NATIVE_LINE);
                result.add(frame);
            } else {
                if (is(frame, CLASS, "forName")) result.add(CLASS, "classForName", NATIVE_LINE);
                if (isProxy(frame)) result.add("java.lang.reflect.Proxy", "invoke", UNKNOWN_LINE);
                result.add(frame);
            }
        }
        return result.toArray();
    }

    /** What a thread gets when it asks for its own trace. */
    public static StackTraceElement[] belowVmStack(StackTraceElement[] trace) {
        Frames result = new Frames(trace.length + 1);
        result.add("dalvik.system.VMStack", "getThreadStackTrace", NATIVE_LINE);
        for (StackTraceElement frame : trace) result.add(frame);
        return result.frames;
    }

    private static boolean is(StackTraceElement frame, String holder, String method) {
        return frame.getMethodName().equals(method) && frame.getClassName().equals(holder);
    }

    private static boolean isProxy(StackTraceElement frame) {
        return frame.getFileName() == null && simpleName(frame.getClassName()).startsWith("$Proxy");
    }

    private static String simpleName(String name) { return name.substring(name.lastIndexOf('.') + 1); }

    private void add(StackTraceElement frame) { frames[count++] = frame; }

    private void add(String holder, String method, int line) {
        add(new StackTraceElement(holder, method, simpleName(holder) + ".java", line));
    }

    private StackTraceElement[] toArray() {
        StackTraceElement[] exact = new StackTraceElement[count];
        System.arraycopy(frames, 0, exact, 0, count);
        return exact;
    }
}
