package java.lang;

import jdk.internal.core.Identity;

/** The root of the class hierarchy. */
public class Object {
    public Object() {}

    public final native Class<?> getClass();

    public int hashCode() { return Identity.hash(this); }

    public boolean equals(Object other) { return this == other; }

    protected native Object clone() throws CloneNotSupportedException;

    public String toString() { return getClass().getName() + "@" + Integer.toHexString(hashCode()); }

    public final native void notify();

    public final native void notifyAll();

    public final void wait() throws InterruptedException { wait(0L); }

    public final void wait(long millis) throws InterruptedException { wait(millis, 0); }

    public final void wait(long millis, int nanos) throws InterruptedException { Thread.waitOn$(this, millis, nanos); }

    protected void finalize() throws Throwable {}
}
