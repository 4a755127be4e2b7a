package android.os;

import java.util.Objects;

/** Sends messages to a looper, and handles them on its thread. */
public class Handler {
    public interface Callback {
        boolean handleMessage(Message message);
    }

    private final Looper looper;
    private final Callback callback;

    public Handler() { this(ownLooper(), null); }
    public Handler(Callback callback) { this(ownLooper(), callback); }
    public Handler(Looper looper) { this(looper, null); }

    public Handler(Looper looper, Callback callback) {
        this.looper = Objects.requireNonNull(looper);
        this.callback = callback;
    }

    /** Only the screen's barriers hold back a message, so every handler is as good as asynchronous. */
    public static Handler createAsync(Looper looper) { return new Handler(looper); }

    private static Looper ownLooper() {
        if (Looper.myLooper() != null) return Looper.myLooper();
        throw new RuntimeException(
                "Can't create handler inside thread " + Thread.currentThread()
                + " that has not called Looper.prepare()");
    }

    public final Looper getLooper() { return looper; }
    public void handleMessage(Message message) {}

    public void dispatchMessage(Message message) {
        if (message.callback != null) message.callback.run();
        else if (callback == null || !callback.handleMessage(message)) handleMessage(message);
    }

    public final Message obtainMessage() { return Message.obtain(this); }
    public final Message obtainMessage(int what) { return Message.obtain(this, what); }
    public final Message obtainMessage(int what, Object obj) { return Message.obtain(this, what, obj); }
    public final Message obtainMessage(int what, int arg1, int arg2) { return Message.obtain(this, what, arg1, arg2); }

    public final Message obtainMessage(int what, int arg1, int arg2, Object obj) {
        return Message.obtain(this, what, arg1, arg2, obj);
    }

    public final boolean post(Runnable action) { return postDelayed(action, 0); }
    public final boolean postDelayed(Runnable action, long delay) { return postDelayed(action, null, delay); }

    public final boolean postDelayed(Runnable action, Object token, long delay) {
        return postAtTime(action, token, in(delay));
    }

    public final boolean postAtFrontOfQueue(Runnable action) { return postAtTime(action, 0); }
    public final boolean postAtTime(Runnable action, long when) { return postAtTime(action, null, when); }

    public final boolean postAtTime(Runnable action, Object token, long when) {
        Message message = Message.obtain(this, action);
        message.obj = token;
        return sendMessageAtTime(message, when);
    }

    public final boolean sendEmptyMessage(int what) { return sendMessage(obtainMessage(what)); }

    public final boolean sendEmptyMessageDelayed(int what, long delay) {
        return sendEmptyMessageAtTime(what, in(delay));
    }

    public final boolean sendEmptyMessageAtTime(int what, long when) {
        return sendMessageAtTime(obtainMessage(what), when);
    }

    public final boolean sendMessage(Message message) { return sendMessageDelayed(message, 0); }

    public final boolean sendMessageDelayed(Message message, long delay) {
        return sendMessageAtTime(message, in(delay));
    }

    public final boolean sendMessageAtFrontOfQueue(Message message) { return sendMessageAtTime(message, 0); }

    public boolean sendMessageAtTime(Message message, long when) {
        message.target = this;
        return looper.queue.add(message, when);
    }

    public final boolean hasMessages(int what) { return hasMessages(what, null); }

    public final boolean hasMessages(int what, Object obj) {
        return looper.queue.has(it -> isOwn(it, obj) && it.what == what);
    }

    public final boolean hasCallbacks(Runnable action) {
        return looper.queue.has(it -> isOwn(it, null) && it.callback == action);
    }

    public final void removeMessages(int what) { removeMessages(what, null); }

    public final void removeMessages(int what, Object obj) {
        looper.queue.remove(it -> isOwn(it, obj) && it.what == what);
    }

    public final void removeCallbacksAndMessages(Object token) { looper.queue.remove(it -> isOwn(it, token)); }
    public final void removeCallbacks(Runnable action) { removeCallbacks(action, null); }

    public final void removeCallbacks(Runnable action, Object token) {
        if (action != null) looper.queue.remove(it -> isOwn(it, token) && it.callback == action);
    }

    private boolean isOwn(Message message, Object token) {
        return message.target == this && (token == null || message.obj == token);
    }

    private static long in(long delay) { return SystemClock.uptimeMillis() + Math.max(delay, 0); }
}
