package java.lang;

/** Never thrown by this VM. */
public class ThreadDeath extends Error {
    public ThreadDeath() {}
}
