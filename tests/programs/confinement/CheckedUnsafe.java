import java.lang.reflect.Field;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

/** Right uses of Unsafe work, and wrong ones throw. The expected output is dexlift's own, since HotSpot would crash. */
public class CheckedUnsafe {
    static int shared = 3;
    final long number = Long.parseLong("5");
    String text = "old";

    static void show(String what, Callable<?> step) {
        try {
            System.out.println(what + ": " + step.call());
        } catch (Throwable refusal) {
            System.out.println(what + ": " + refusal.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        CheckedUnsafe object = new CheckedUnsafe();
        long number = unsafe.objectFieldOffset(CheckedUnsafe.class.getDeclaredField("number"));
        long text = unsafe.objectFieldOffset(CheckedUnsafe.class.getDeclaredField("text"));
        Field field = CheckedUnsafe.class.getDeclaredField("shared");
        show("fields", () -> unsafe.getAndAddLong(object, number, 1) + " " + object.number + " "
                + unsafe.getAndSetObject(object, text, "new"));
        show("static", () -> unsafe.compareAndSwapInt(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), 3,
                4) + " " + shared);
        show("no constructor", () -> ((CheckedUnsafe) unsafe.allocateInstance(CheckedUnsafe.class)).text);
        show("bytes", () -> unsafe.getInt(new byte[] {0, 1, 0, 0, 0}, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1L));
        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 1);
        show("memory", () -> unsafe.getShort(address + 14));

        show("header", () -> unsafe.getInt(object, 0L));
        show("past the object", () -> unsafe.getInt(object, 4096L));
        show("reference as a number", () -> unsafe.getInt(object, text));
        show("number as a reference", () -> unsafe.getObject(object, number));
        show("wrong type", () -> unsafe.getAndSetObject(object, text, 1));
        show("array's length", () -> unsafe.getAndAddInt(new int[1], 8L, 1));
        show("past the array", () -> unsafe.getLong(new byte[7], (long) Unsafe.ARRAY_BYTE_BASE_OFFSET));
        show("wrong element", () -> unsafe.getAndSetObject(new String[1], Unsafe.ARRAY_OBJECT_BASE_OFFSET, 1));
        show("library's field", () ->
                unsafe.getObject("s", unsafe.objectFieldOffset(String.class.getDeclaredField("value"))));
        show("past the block", () -> unsafe.getLong(address + 12));
        show("any address", () -> unsafe.getInt(0x10_0000L));
        show("long copy", () -> { unsafe.copyMemory(address, address, 1L << 33); return null; });
        unsafe.freeMemory(address);
        show("freed", () -> unsafe.getByte(address));
        show("freed twice", () -> { unsafe.freeMemory(address); return null; });
        show("by way of the library", () ->
                new java.beans.Expression(String.class.getDeclaredField("value"), "trySetAccessible", null).getValue());
    }
}
