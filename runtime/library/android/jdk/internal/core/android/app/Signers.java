package jdk.internal.core.android.app;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.core.Refusal;

/**
 * The certificates that an APK names as its signers, by the newest scheme that it uses. Nothing is verified, so an APK
 * that has been edited still has its author's. The history is that of a rotated key, oldest first, and else empty.
 */
public record Signers(List<byte[]> current, List<byte[]> history) {
    private static final int[] SCHEMES_NEWEST_FIRST = {0x1b93ad61, 0xf05368c0, 0x7109871a};
    private static final int VERSION_2 = 0x7109871a;
    private static final int ROTATION = 0x3ba06f8c;
    private static final int END_OF_DIRECTORY = 0x06054b50;
    private static final byte[] MAGIC = "APK Sig Block 42".getBytes(StandardCharsets.US_ASCII);

    public static Signers read() {
        String path = Apk.path();
        try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
            Map<Integer, ByteBuffer> block = signingBlock(file);
            for (int scheme : SCHEMES_NEWEST_FIRST) {
                if (block.containsKey(scheme)) return fromBlock(take(block.get(scheme)), scheme);
            }
            List<byte[]> found = JarSigners.read(path);
            if (!found.isEmpty()) return new Signers(found, List.of());
        } catch (IOException | RuntimeException unreadable) {
            throw Refusal.of("this APK's signature, which cannot be read");
        }
        throw Refusal.of("the signature of an unsigned APK");
    }

    /** The values, by their ids, of the block that lies before the ZIP directory. */
    private static Map<Integer, ByteBuffer> signingBlock(RandomAccessFile file) throws IOException {
        ByteBuffer tail = readBefore(file, file.length(), (int) Math.min(file.length(), 22 + 0xffff));
        int end = tail.limit() - 22;
        while (tail.getInt(end) != END_OF_DIRECTORY) end--;
        long directory = Integer.toUnsignedLong(tail.getInt(end + 16));
        Map<Integer, ByteBuffer> values = new HashMap<>();
        if (!Arrays.equals(readBefore(file, directory, MAGIC.length).array(), MAGIC)) return values;
        int size = Math.toIntExact(readBefore(file, directory, 24).getLong());
        for (ByteBuffer pairs = readBefore(file, directory - 24, size - 24); pairs.hasRemaining(); ) {
            ByteBuffer pair = take(pairs, Math.toIntExact(pairs.getLong()));
            values.putIfAbsent(pair.getInt(), pair);
        }
        return values;
    }

    private static Signers fromBlock(ByteBuffer signers, int scheme) {
        Signers found = new Signers(new ArrayList<>(), new ArrayList<>());
        while (signers.hasRemaining()) {
            ByteBuffer signed = take(take(signers));
            take(signed); // The digests.
            byte[] certificate = bytes(take(take(signed)));
            if (scheme != VERSION_2) {
                int minSdk = signed.getInt(), maxSdk = signed.getInt();
                if (Device.sdk() < minSdk || Device.sdk() > maxSdk) continue;
                for (ByteBuffer attributes = take(signed); attributes.hasRemaining(); ) {
                    ByteBuffer attribute = take(attributes);
                    if (attribute.getInt() != ROTATION) continue;
                    attribute.getInt(); // The format's version.
                    while (attribute.hasRemaining()) found.history.add(bytes(take(take(take(attribute)))));
                }
            }
            found.current.add(certificate);
        }
        return found;
    }

    private static ByteBuffer readBefore(RandomAccessFile file, long end, int length) throws IOException {
        file.seek(end - length);
        byte[] bytes = new byte[length];
        file.readFully(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The next item, which its length precedes. */
    private static ByteBuffer take(ByteBuffer from) { return take(from, from.getInt()); }

    static ByteBuffer take(ByteBuffer from, int length) {
        ByteBuffer item = from.slice(from.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        from.position(from.position() + length);
        return item;
    }

    static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }
}
