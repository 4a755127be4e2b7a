package java.lang.reflect;

final class ArrayAndroidPatch {
    private static void checkIndex(Object array, int index) {
        int length = Array.getLength(array);
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("length=" + length + "; index=" + index);
        }
    }
}
