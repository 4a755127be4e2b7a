import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

/** Weak, soft and phantom references, cleaners and finalizers. */
public class References {
    static final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    static volatile Object revived;

    static class Mortal {
        int stored;

        @Override
        protected void finalize() {
            revived = this;
            events.add("finalized with " + stored);
            throw new IllegalStateException("ignored");
        }
    }

    static class Counted {
        static final Semaphore complete = new Semaphore(0);
        int first, second;

        @Override
        protected void finalize() {
            if (second == first + 1) complete.release();
        }
    }

    /** Nothing but the finalizer can see these stores. */
    static void abandon(int value) {
        Counted counted = new Counted();
        counted.first = value;
        counted.second = value + 1;
    }

    static Reference<?>[] mortal(ReferenceQueue<Object> queue) {
        Mortal mortal = new Mortal();
        mortal.stored = 7;
        return new Reference<?>[] {new WeakReference<>(mortal, queue), new PhantomReference<>(mortal, queue)};
    }

    static Reference<?> collectUntilQueued(ReferenceQueue<?> queue) throws Exception {
        while (true) {
            System.gc();
            Reference<?> queued = queue.remove(10);
            if (queued != null) return queued;
        }
    }

    public static void main(String[] args) throws Exception {
        Object kept = new Object();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> toKept = new WeakReference<>(kept, queue), soft = new SoftReference<>(new int[10]);
        Reference<?>[] toMortal = mortal(queue);
        System.out.println("weak first: " + (collectUntilQueued(queue) == toMortal[0]) + " " + toMortal[0].get());
        System.out.println(events.take());
        System.gc();
        System.out.println("while revived: " + queue.poll() + " " + toMortal[1].refersTo(null) + " " + toMortal[1].get());
        revived = null;
        System.out.println("then phantom: " + (collectUntilQueued(queue) == toMortal[1]) + " " + events.poll());
        System.out.println("kept: " + (toKept.get() == kept) + " " + (soft.get() != null));
        System.out.println(toKept.enqueue() + " " + toKept.enqueue() + " " + (queue.poll() == toKept) + " " + toKept.get());

        Map<Object, String> map = new WeakHashMap<>();
        map.put(kept, "kept");
        for (int i = 0; i < 100; i++) map.put(new Object(), "lost");
        while (map.size() > 1) System.gc();
        System.out.println(map.get(kept));

        Cleaner cleaner = Cleaner.create();
        Cleaner.Cleanable byHand = cleaner.register(kept, () -> events.add("cleaned by hand"));
        byHand.clean();
        byHand.clean();
        cleaner.register(new Object(), () -> events.add("cleaned"));
        System.gc();
        System.out.println(events.take() + ", " + events.take());

        Reference<Object> polled = new WeakReference<>(new Object());
        while (polled.get() != null) revived = new int[1000];

        for (int i = 0; i < 20_000; i++) abandon(i);
        System.gc();
        System.runFinalization();
        System.out.println("all saw their stores: " + Counted.complete.tryAcquire(20_000, 1, TimeUnit.MINUTES));
    }
}
