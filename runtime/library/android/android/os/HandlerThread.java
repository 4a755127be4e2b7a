package android.os;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A thread that runs a looper. */
public class HandlerThread extends Thread {
    private final CompletableFuture<Looper> looper = new CompletableFuture<>();

    public HandlerThread(String name) { super(name); }
    public HandlerThread(String name, int priority) { super(name); }

    protected void onLooperPrepared() {}

    @Override
    public void run() {
        Looper.prepare();
        looper.complete(Looper.myLooper());
        onLooperPrepared();
        Looper.loop();
    }

    public Looper getLooper() { return isAlive() ? looper.join() : null; }
    public boolean quit() { return stop(Looper::quit); }
    public boolean quitSafely() { return stop(Looper::quitSafely); }

    private boolean stop(Consumer<Looper> how) {
        Looper running = getLooper();
        if (running != null) how.accept(running);
        return running != null;
    }
}
