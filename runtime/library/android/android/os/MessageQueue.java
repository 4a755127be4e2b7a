package android.os;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Messages in the order in which they are due. */
public final class MessageQueue {
    private final List<Message> messages = new ArrayList<>();
    private boolean hasQuit;

    MessageQueue() {}

    /** The time 0 stands for the front of the queue. */
    synchronized boolean add(Message message, long when) {
        if (message.isQueued) throw new IllegalStateException(message + " This message is already in use.");
        if (hasQuit) return false;
        message.when = when;
        message.isQueued = true;
        int index = when == 0 ? 0 : messages.size();
        while (index > 0 && messages.get(index - 1).when > when) index--;
        messages.add(index, message);
        notifyAll();
        return true;
    }

    /** Waits for a message to be due. Null when the looper has quit. */
    synchronized Message next() {
        boolean interrupted = false;
        while (isIdle() && !hasQuit) {
            try {
                wait(messages.isEmpty() ? 0 : Math.max(1, messages.get(0).when - SystemClock.uptimeMillis()));
            } catch (InterruptedException early) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
        return messages.isEmpty() ? null : messages.remove(0);
    }

    public synchronized boolean isIdle() {
        return messages.isEmpty() || messages.get(0).when > SystemClock.uptimeMillis();
    }

    synchronized boolean has(Predicate<Message> test) { return messages.stream().anyMatch(test); }
    synchronized void remove(Predicate<Message> test) { messages.removeIf(test); }

    /** Drops the messages that are due after a time. */
    synchronized void quit(long last) {
        hasQuit = true;
        remove(message -> message.when > last);
        notifyAll();
    }
}
