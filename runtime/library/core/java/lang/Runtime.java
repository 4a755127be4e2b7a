package java.lang;

import java.io.File;
import java.io.IOException;
import java.lang.ref.Finalizer;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.internal.misc.VM;

/** The program's view of the VM that runs it. */
public class Runtime {
    private static final Runtime CURRENT = new Runtime();

    private Runtime() {}

    public static Runtime getRuntime() { return CURRENT; }

    public void exit(int status) { Shutdown.exit(status); }

    public native void halt(int status);

    public void addShutdownHook(Thread hook) { Shutdown.add(hook); }

    public boolean removeShutdownHook(Thread hook) { return Shutdown.remove(hook); }

    public native int availableProcessors();

    public native long freeMemory();

    public native long totalMemory();

    public native long maxMemory();

    public native void gc();

    public void runFinalization() { Finalizer.runPending(); }

    public void load(String path) { Unsupported.loadLibrary(path); }

    public void loadLibrary(String name) { Unsupported.loadLibrary(name); }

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

    /** Of the release whose library is in use, only the feature number is known. */
    public static Version version() { return new Version(new int[] {VM.javaVersion()}, null, null, null); }

    /** A version such as {@code 17.0.2-ea+8-local}. The parts after the numbers are null where they are absent. */
    public static final class Version implements Comparable<Version> {
        private static final String GRAMMAR = "([1-9][0-9]*(?:(?:\\.0)*\\.[1-9][0-9]*)*)(?:-([a-zA-Z0-9]+))?"
                + "(\\+(0|[1-9][0-9]*)?)?(?:-([-a-zA-Z0-9.]+))?";

        private final int[] numbers;
        private final String pre;
        private final Integer build;
        private final String optional;

        private Version(int[] numbers, String pre, Integer build, String optional) {
            this.numbers = numbers;
            this.pre = pre;
            this.build = build;
            this.optional = optional;
        }

        public static Version parse(String text) {
            Matcher parts = Pattern.compile(GRAMMAR).matcher(text);
            if (!parts.matches()) throw invalid(text);
            String pre = parts.group(2), build = parts.group(4), optional = parts.group(5);
            // Without a build, a plus serves only to tell the optional part from a pre-release.
            boolean needsPlus = pre == null && optional != null;
            if (build == null && needsPlus != (parts.group(3) != null)) throw invalid(text);
            int[] numbers = Arrays.stream(parts.group(1).split("\\.")).mapToInt(Integer::parseInt).toArray();
            return new Version(numbers, pre, build == null ? null : Integer.valueOf(build), optional);
        }

        private static IllegalArgumentException invalid(String text) {
            return new IllegalArgumentException("Invalid version string: '" + text + "'");
        }

        private int number(int index) { return index < numbers.length ? numbers[index] : 0; }

        public int feature() { return number(0); }

        public int interim() { return number(1); }

        public int update() { return number(2); }

        public int patch() { return number(3); }

        public int major() { return feature(); }

        public int minor() { return interim(); }

        public int security() { return update(); }

        public List<Integer> version() { return Arrays.stream(numbers).boxed().toList(); }

        public Optional<String> pre() { return Optional.ofNullable(pre); }

        public Optional<Integer> build() { return Optional.ofNullable(build); }

        public Optional<String> optional() { return Optional.ofNullable(optional); }

        @Override
        public int compareTo(Version other) {
            int order = compareToIgnoreOptional(other);
            return order != 0 ? order : compareAbsentFirst(optional, other.optional);
        }

        public int compareToIgnoreOptional(Version other) {
            for (int i = 0; i < Math.max(numbers.length, other.numbers.length); i++) {
                if (number(i) != other.number(i)) return Integer.compare(number(i), other.number(i));
            }
            int order = comparePre(pre, other.pre);
            return order != 0 ? order : compareAbsentFirst(build, other.build);
        }

        /** Numbers come before words, and those before the release itself. */
        private static int comparePre(String a, String b) {
            if (a == null || b == null) return Boolean.compare(a == null, b == null);
            boolean isNumberA = a.matches("[0-9]+"), isNumberB = b.matches("[0-9]+");
            if (isNumberA != isNumberB) return isNumberA ? -1 : 1;
            return isNumberA ? new BigInteger(a).compareTo(new BigInteger(b)) : a.compareTo(b);
        }

        private static <T extends Comparable<T>> int compareAbsentFirst(T a, T b) {
            return a == null || b == null ? Boolean.compare(a != null, b != null) : a.compareTo(b);
        }

        @Override
        public boolean equals(Object other) {
            return equalsIgnoreOptional(other) && Objects.equals(optional, ((Version) other).optional);
        }

        public boolean equalsIgnoreOptional(Object other) {
            return other instanceof Version that && Objects.equals(pre, that.pre) && compareToIgnoreOptional(that) == 0;
        }

        @Override
        public int hashCode() { return toString().hashCode(); }

        @Override
        public String toString() {
            StringBuilder text = new StringBuilder();
            for (int number : numbers) text.append(text.isEmpty() ? "" : ".").append(number);
            if (pre != null) text.append('-').append(pre);
            if (build != null) text.append('+').append(build);
            if (optional != null) text.append(pre == null && build == null ? "+-" : "-").append(optional);
            return text.toString();
        }
    }
}
