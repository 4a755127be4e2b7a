import java.lang.reflect.Field;

/**
 * The first write to each final field comes while a compiled frame relies on it. A frame runs for 30,000 trips, so it
 * is compiled in every mode, and its call writes a decoy until the trip that counts.
 */
public class FinalsInRunningFrames {
    static final int TRIPS = 30_000, LATE = TRIPS - 3;

    static class Decoy { int value; }

    static class Box {
        final int forwarded, hoisted, folded, merged, remote, untouched;

        Box(int value) { forwarded = hoisted = folded = merged = remote = untouched = value; }
    }

    static final Box CONSTANT = new Box(1);
    static final Object[] TARGETS = new Object[2];
    static final Field[] FIELDS = new Field[2];

    static void aimAt(Object box, String name) throws Exception {
        TARGETS[0] = new Decoy();
        TARGETS[1] = box;
        FIELDS[0] = Decoy.class.getDeclaredField("value");
        FIELDS[1] = Box.class.getDeclaredField(name);
        FIELDS[1].setAccessible(true);
    }

    /** It has no branch, which would send the frame to the interpreter before the write. */
    static void write(int trip) throws Exception {
        int which = (LATE - 1 - trip) >>> 31;
        FIELDS[which].setInt(TARGETS[which], 1000);
    }

    static long forwarded(Box[] boxes) throws Exception {
        long sum = 0;
        for (int trip = 0; trip < TRIPS; trip++) {
            Box box = boxes[trip & 1];
            int before = box.forwarded;
            write(trip);
            sum += box.forwarded - before;
        }
        return sum;
    }

    static long hoisted(Box box) throws Exception {
        long sum = box.untouched;
        for (int trip = 0; trip < TRIPS; trip++) {
            sum += box.hoisted;
            write(trip);
        }
        return sum;
    }

    static long folded() throws Exception {
        long sum = 0;
        for (int trip = 0; trip < TRIPS; trip++) {
            write(trip);
            sum += CONSTANT.folded;
        }
        return sum;
    }

    /** The object is virtual in most trips, and its fields are copied from the real one in the others. */
    static long merged(Box old) throws Exception {
        long sum = 0;
        for (int trip = 0; trip < TRIPS; trip++) {
            Box box = trip % 4 == LATE % 4 ? old : new Box(2), bystander = new Box(trip);
            write(trip);
            sum += box.merged + bystander.merged;
        }
        return sum;
    }

    static volatile int trips, written;

    /** The frame makes no call, and hears of the write through a volatile field. */
    static int remote(Box box) {
        int before = box.remote;
        for (int trip = 0; written == 0; trip++) {
            trips = trip;
            before = Math.min(before, box.remote);
        }
        return box.remote - before;
    }

    public static void main(String[] args) throws Exception {
        Box box = new Box(1);
        aimAt(box, "forwarded");
        System.out.println("forwarded " + forwarded(new Box[] {box, box}));
        aimAt(box, "hoisted");
        System.out.println("hoisted " + hoisted(box));
        aimAt(CONSTANT, "folded");
        System.out.println("folded " + folded());
        aimAt(box, "merged");
        System.out.println("merged " + merged(box));
        aimAt(box, "remote");
        new Thread(() -> {
            while (trips < 30 * TRIPS) Thread.yield();
            try {
                write(LATE);
            } catch (Exception unexpected) {
                unexpected.printStackTrace(System.out);
            }
            written = 1;
        }).start();
        System.out.println("remote " + remote(box));
    }
}
