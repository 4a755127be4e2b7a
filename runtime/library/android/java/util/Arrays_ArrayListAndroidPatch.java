package java.util;

abstract class Arrays_ArrayListAndroidPatch {
    private Object[] a;

    /** The copy keeps the array's type, and apps cast it. */
    public Object[] toArray() { return a.clone(); }
}
