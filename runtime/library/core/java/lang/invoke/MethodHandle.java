package java.lang.invoke;

/** There are no method handles. The class exists for the code that names it. */
public abstract class MethodHandle {
    MethodHandle() {}
}
