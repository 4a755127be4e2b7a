import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Variable handles, with their own types and with types that need converting. */
public class Handles {
    boolean flag;
    char letter = '\ufffe';
    int count;
    long total;
    float part = -1;
    Number number;
    final int fixed = Integer.parseInt("3");
    static double shared;

    static VarHandle field(String name, Class<?> type) throws Exception {
        return MethodHandles.lookup().findVarHandle(Handles.class, name, type);
    }

    static void attempt(Callable<?> step) {
        try {
            System.out.println(step.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Handles h = new Handles();
        VarHandle count = field("count", int.class), total = field("total", long.class), number = field("number", Number.class);
        System.out.println(count.compareAndSet(h, 0, -5) + " " + count.compareAndSet(h, 0, 1) + " " + (int) count.getAndAdd(h, 7)
                + " " + (int) count.getAndBitwiseXor(h, 3) + " " + (long) count.getAcquire(h) + " " + count.getVolatile(h));
        total.setRelease(h, 'a');
        total.getAndAdd(h, Integer.valueOf(1));
        System.out.println((long) total.compareAndExchange(h, 98L, 1L << 40) + " " + (double) total.get(h));
        System.out.println((boolean) field("flag", boolean.class).getAndBitwiseOr(h, true) + " " + h.flag);
        System.out.println((int) (char) field("letter", char.class).getAndAdd(h, (char) 3) + " " + (int) h.letter);
        System.out.println((float) field("part", float.class).getAndAdd(h, 0.25f) + " " + field("part", float.class).compareAndSet(h, -0.75f, 2f));
        VarHandle shared = MethodHandles.lookup().findStaticVarHandle(Handles.class, "shared", double.class);
        System.out.println((double) shared.getAndSet(1.5) + " " + (double) shared.getAndAdd(1) + " " + Handles.shared);
        number.set(h, 4);
        System.out.println((long) number.get(h) + " " + (Integer) number.getAndSet(h, (Number) 2.5) + " " + h.number);

        attempt(() -> number.getAndSet(h, (Object) "text"));
        attempt(() -> (int) number.get(h));
        attempt(() -> number.getAndAdd(h, 1));
        attempt(() -> (int) count.get((Handles) null));
        attempt(() -> (int) count.get((Object) "text"));
        attempt(() -> (short) count.get(h));
        attempt(() -> count.getAndSet(h, 1L));
        attempt(() -> count.get());
        attempt(() -> (int) field("fixed", int.class).getAndSet(h, 1));
        attempt(() -> field("count", long.class));
        attempt(() -> MethodHandles.lookup().findVarHandle(String.class, "hash", int.class));

        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        String[] words = {"a", null};
        System.out.println(element.compareAndSet(words, 1, null, "b") + Arrays.toString(words));
        attempt(() -> element.getAndSet(words, 0, 1));
        attempt(() -> element.get(words, 2));
        byte[] bytes = new byte[7];
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        view.set(bytes, 3, 0x81020304);
        VarHandle inBuffer = MethodHandles.byteBufferViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
        System.out.println(Arrays.toString(bytes) + (int) view.get(bytes, 2) + " " + (short) inBuffer.get(ByteBuffer.wrap(bytes), 2));
        attempt(() -> (int) view.get(bytes, 4));
    }
}
