package java.lang;

import java.io.Serializable;
import java.util.Objects;

/** One frame of a stack trace. */
public final class StackTraceElement implements Serializable {
    private static final int NATIVE_LINE = -2;
    private static final byte BUILT_IN_LOADER = 1;

    private final String classLoaderName;
    private final String moduleName;
    private final String moduleVersion;
    private final String declaringClass;
    private final String methodName;
    private final String fileName;
    private final int lineNumber;
    private byte format;
    /** The class of a frame that the VM has recorded; null in an element that a program has made. */
    transient Class<?> holder;

    /** The VM calls this. */
    private StackTraceElement(Class<?> holder, String methodName, String fileName, int lineNumber) {
        this(holder.definer() == null ? null : holder.definer().getName(), holder.getModule().getName(), null, holder.getName(),
                methodName, fileName, lineNumber);
        this.holder = holder;
        if (!holder.isUnloadable$()) format = BUILT_IN_LOADER;
    }

    public StackTraceElement(String declaringClass, String methodName, String fileName, int lineNumber) {
        this(null, null, null, declaringClass, methodName, fileName, lineNumber);
    }

    public StackTraceElement(String classLoaderName, String moduleName, String moduleVersion, String declaringClass,
            String methodName, String fileName, int lineNumber) {
        this.classLoaderName = classLoaderName;
        this.moduleName = moduleName;
        this.moduleVersion = moduleVersion;
        this.declaringClass = Objects.requireNonNull(declaringClass, "Declaring class is null");
        this.methodName = Objects.requireNonNull(methodName, "Method name is null");
        this.fileName = fileName;
        this.lineNumber = lineNumber;
    }

    public String getClassLoaderName() { return classLoaderName; }

    public String getModuleName() { return moduleName; }

    public String getModuleVersion() { return moduleVersion; }

    public String getClassName() { return declaringClass; }

    public String getMethodName() { return methodName; }

    public String getFileName() { return fileName; }

    public int getLineNumber() { return lineNumber; }

    public boolean isNativeMethod() { return lineNumber == NATIVE_LINE; }

    @Override
    public String toString() { return origin() + declaringClass + "." + methodName + "(" + place() + ")"; }

    /** A built-in loader is not named. */
    private String origin() {
        String origin = isGiven(classLoaderName) && (format & BUILT_IN_LOADER) == 0 ? classLoaderName + "/" : "";
        if (isGiven(moduleName)) origin += isGiven(moduleVersion) ? moduleName + "@" + moduleVersion : moduleName;
        return origin.isEmpty() ? origin : origin + "/";
    }

    private static boolean isGiven(String part) { return part != null && !part.isEmpty(); }

    private String place() {
        if (isNativeMethod()) return "Native Method";
        if (fileName == null) return "Unknown Source";
        return lineNumber >= 0 ? fileName + ":" + lineNumber : fileName;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StackTraceElement frame
                && lineNumber == frame.lineNumber
                && declaringClass.equals(frame.declaringClass)
                && methodName.equals(frame.methodName)
                && Objects.equals(fileName, frame.fileName)
                && Objects.equals(classLoaderName, frame.classLoaderName)
                && Objects.equals(moduleName, frame.moduleName)
                && Objects.equals(moduleVersion, frame.moduleVersion);
    }

    @Override
    public int hashCode() {
        Object[] parts = {declaringClass, methodName, classLoaderName, moduleName, moduleVersion, fileName, lineNumber};
        int hash = 0;
        for (Object part : parts) hash = 31 * hash + Objects.hashCode(part);
        return hash;
    }
}
