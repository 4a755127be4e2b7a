package java.lang;

/** The VM throws this in a thread that keeps running after the embedder's call has been stopped. */
public class ThreadDeath extends Error {
    public ThreadDeath() {}
}
