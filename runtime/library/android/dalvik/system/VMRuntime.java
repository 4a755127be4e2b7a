package dalvik.system;

import java.lang.reflect.Array;

/** What the framework's own classes ask of ART. */
public final class VMRuntime {
    private static final VMRuntime RUNTIME = new VMRuntime();

    private VMRuntime() {}

    public static VMRuntime getRuntime() { return RUNTIME; }
    public boolean is64Bit() { return android.os.Process.is64Bit(); }

    public Object newUnpaddedArray(Class<?> component, int minLength) {
        return Array.newInstance(component, minLength);
    }
}
