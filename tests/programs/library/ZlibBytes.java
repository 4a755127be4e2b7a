import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Deflate gives zlib's very bytes, and both directions count and fail as zlib does. */
public class ZlibBytes {
    static final byte[] WORDS = "the quick brown fox jumps over the lazy dog and runs away ".getBytes();

    /** Pieces of text with noise between them. */
    static byte[] sample(int length) {
        byte[] data = new byte[length];
        int state = 1;
        for (int at = 0; at < length; ) {
            state = state * 1103515245 + 12345;
            int count = Math.min(length - at, state >>> 27);
            System.arraycopy(WORDS, (state >>> 16) % 26, data, at, count);
            at += count;
            if (at < length) data[at++] = (byte) (state >> 9);
        }
        return data;
    }

    static String digest(ByteArrayOutputStream bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes.toByteArray());
        return bytes.size() + ":" + Long.toHexString(sum.getValue());
    }

    static String counts(Deflater deflater) {
        return deflater.getBytesRead() + " " + deflater.getBytesWritten() + " " + deflater.getAdler();
    }

    static String counts(Inflater inflater) {
        return inflater.getBytesRead() + " " + inflater.getBytesWritten() + " " + inflater.getRemaining() + " "
                + inflater.getAdler() + " " + inflater.needsDictionary() + " " + inflater.finished();
    }

    static ByteArrayOutputStream finish(Deflater deflater, ByteArrayOutputStream out, int room) {
        byte[] buffer = new byte[room];
        deflater.finish();
        while (!deflater.finished()) out.write(buffer, 0, deflater.deflate(buffer));
        return out;
    }

    static ByteArrayOutputStream pack(Deflater deflater, byte[] data, int room) {
        deflater.setInput(data);
        return finish(deflater, new ByteArrayOutputStream(), room);
    }

    static void settings(byte[] data) {
        for (int level = -1; level <= 9; level++) {
            StringBuilder line = new StringBuilder("level " + level);
            for (int strategy = 0; strategy < 3; strategy++) {
                Deflater deflater = new Deflater(level, strategy == 1);
                deflater.setStrategy(strategy);
                line.append(' ').append(digest(pack(deflater, data, 5000)));
                deflater.end();
            }
            System.out.println(line);
        }
        // More than the VM hands to zlib at once. Stored blocks take their size from the buffers.
        byte[] large = sample(700_000);
        for (int level : new int[] {0, 1, 6}) {
            System.out.println("large " + digest(pack(new Deflater(level), large, 1 << 20)) + " "
                    + digest(pack(new Deflater(level), large, 70_000)));
        }
    }

    static void flushes(byte[] data) {
        for (int flush : new int[] {Deflater.NO_FLUSH, Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH}) {
            Deflater deflater = new Deflater();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] buffer = new byte[700];
            for (int at = 0; at < 30_000; at += 10_000) {
                deflater.setInput(data, at, 10_000);
                for (int count = buffer.length; count == buffer.length || !deflater.needsInput(); ) {
                    count = deflater.deflate(buffer, 0, buffer.length, flush);
                    out.write(buffer, 0, count);
                }
            }
            System.out.println("flush " + flush + " " + counts(deflater) + " " + digest(finish(deflater, out, 9)));
        }
    }

    static void levelMidway(byte[] data) {
        for (int room : new int[] {100, 50_000}) {
            Deflater deflater = new Deflater(1);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] buffer = new byte[room];
            int at = 0;
            for (int level : new int[] {1, 9, 0, 4}) {
                deflater.setLevel(level);
                deflater.setInput(data, at++ * 10_000, 10_000);
                while (!deflater.needsInput()) out.write(buffer, 0, deflater.deflate(buffer));
            }
            System.out.println("midway " + digest(finish(deflater, out, room)) + " " + counts(deflater));
            deflater.reset();
            System.out.println("reset " + counts(deflater) + " " + digest(pack(deflater, data, room)));
        }
    }

    static void dictionaries() throws DataFormatException {
        byte[] text = "the lazy fox jumps over the quick dog".getBytes();
        for (boolean isRaw : new boolean[] {false, true}) {
            Deflater deflater = new Deflater(6, isRaw);
            deflater.setDictionary(ByteBuffer.wrap(WORDS, 4, 50));
            byte[] packed = pack(deflater, text, 100).toByteArray();
            System.out.println(HexFormat.of().formatHex(packed));

            Inflater inflater = new Inflater(isRaw);
            inflater.setInput(ByteBuffer.wrap(Arrays.copyOf(packed, packed.length + 3)));
            ByteBuffer out = ByteBuffer.allocate(100).position(7).slice();
            if (!isRaw) {
                System.out.println(inflater.inflate(out) + " " + counts(inflater));
                try {
                    inflater.setDictionary(text);
                } catch (IllegalArgumentException e) {
                    System.out.println("another dictionary");
                }
            }
            inflater.setDictionary(WORDS, 4, 50);
            inflater.inflate(out);
            System.out.println(new String(out.array(), 7, out.position()) + " " + counts(inflater));
        }
    }

    static void damage(byte[] data) {
        byte[] packed = pack(new Deflater(), data, 5000).toByteArray();
        for (int at : new int[] {0, 2, 3, 40, packed.length - 1}) {
            byte[] damaged = packed.clone();
            damaged[at] ^= 0x56;
            Inflater inflater = new Inflater();
            inflater.setInput(damaged);
            try {
                System.out.println(inflater.inflate(new byte[2 * data.length]));
            } catch (DataFormatException e) {
                System.out.println(e.getMessage() + " " + counts(inflater));
            }
        }
        try {
            new Deflater(10);
        } catch (IllegalArgumentException e) {
            System.out.println("no such level");
        }
    }

    static void neverEnded() {
        List<Inflater> kept = new ArrayList<>();
        for (int i = 0; i < 1100; i++) kept.add(new Inflater());
        System.out.println(kept.size() + " open, " + kept.get(0).getAdler());
    }

    public static void main(String[] args) throws DataFormatException {
        byte[] data = sample(80_000);
        settings(data);
        flushes(data);
        levelMidway(data);
        dictionaries();
        damage(data);
        neverEnded();
    }
}
