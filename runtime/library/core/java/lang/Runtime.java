package java.lang;

import java.io.File;
import java.io.IOException;
import java.lang.ref.Finalizer;
import jdk.internal.misc.VM;

/** The program's view of the VM that runs it. */
public class Runtime {
    private static final Runtime CURRENT = new Runtime();

    private Runtime() {}

    public static Runtime getRuntime() { return CURRENT; }

    public void exit(int status) {
        Shutdown.runHooks();
        halt(status);
    }

    public native void halt(int status);

    public void addShutdownHook(Thread hook) { Shutdown.add(hook); }

    public boolean removeShutdownHook(Thread hook) { return Shutdown.remove(hook); }

    public native int availableProcessors();

    public native long freeMemory();

    public native long totalMemory();

    public native long maxMemory();

    public native void gc();

    public void runFinalization() { Finalizer.runPending(); }

    public void load(String path) { throw Unsupported.library(path); }

    public void loadLibrary(String name) { throw Unsupported.library(name); }

    public Process exec(String command) throws IOException { throw Unsupported.processes(); }

    public Process exec(String command, String[] environment) throws IOException { throw Unsupported.processes(); }

    public Process exec(String command, String[] environment, File folder) throws IOException {
        throw Unsupported.processes();
    }

    public Process exec(String[] command) throws IOException { throw Unsupported.processes(); }

    public Process exec(String[] command, String[] environment) throws IOException { throw Unsupported.processes(); }

    public Process exec(String[] command, String[] environment, File folder) throws IOException {
        throw Unsupported.processes();
    }

    public static Version version() { return new Version(VM.javaVersion()); }

    /** The Java release whose library is in use. Only its feature number is known. */
    public static final class Version implements Comparable<Version> {
        private final int feature;

        private Version(int feature) { this.feature = feature; }

        public int feature() { return feature; }

        public int major() { return feature; }

        @Override
        public int compareTo(Version other) { return Integer.compare(feature, other.feature); }

        @Override
        public boolean equals(Object other) { return other instanceof Version version && feature == version.feature; }

        @Override
        public int hashCode() { return feature; }

        @Override
        public String toString() { return Integer.toString(feature); }
    }
}
