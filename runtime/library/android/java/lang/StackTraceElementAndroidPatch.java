package java.lang;

import java.util.Objects;

/** Android has no modules and no names of loaders, and shows an instruction's offset where it knows no file. */
final class StackTraceElementAndroidPatch {
    private String declaringClass;
    private String methodName;
    private String fileName;
    private int lineNumber;

    private native String place$();

    private String origin() { return ""; }

    private String place() { return fileName == null && lineNumber >= 0 ? place$() + ":" + lineNumber : place$(); }

    @Override
    public boolean equals(Object other) {
        return other instanceof StackTraceElement frame
                && lineNumber == frame.getLineNumber()
                && declaringClass.equals(frame.getClassName())
                && methodName.equals(frame.getMethodName())
                && Objects.equals(fileName, frame.getFileName());
    }

    @Override
    public int hashCode() {
        int names = 31 * declaringClass.hashCode() + methodName.hashCode();
        return 31 * (31 * names + Objects.hashCode(fileName)) + lineNumber;
    }
}
