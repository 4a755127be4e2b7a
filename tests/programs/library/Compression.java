import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.*;

/** Checksums, inflate and deflate. */
public class Compression {
    public static void main(String[] args) throws Exception {
        byte[] data = new byte[150_000];
        new Random(1).nextBytes(data);
        Arrays.fill(data, 100_000, 150_000, (byte) 7);
        for (Checksum sum : new Checksum[] {new CRC32(), new Adler32(), new CRC32C()}) {
            sum.update(data, 3, sum instanceof CRC32C ? 100 : 140_000);
            sum.update(1);
            System.out.println(Long.toHexString(sum.getValue()));
        }

        Inflater inflater = new Inflater();
        inflater.setInput(HexFormat.of().parseHex("789ccb48cdc9c957c8402701680308b1ffff"));
        byte[] text = new byte[64];
        System.out.println(new String(text, 0, inflater.inflate(text)) + " " + inflater.finished() + " " + inflater.getRemaining());

        for (int level : new int[] {0, 1, 9}) {
            Deflater deflater = new Deflater();
            deflater.setLevel(level);
            deflater.setInput(data);
            deflater.finish();
            byte[] packed = new byte[160_000];
            int size = 0;
            while (!deflater.finished()) size += deflater.deflate(packed, size, packed.length - size);
            inflater.reset();
            inflater.setInput(packed, 0, size);
            byte[] unpacked = new byte[data.length + 1];
            System.out.println(deflater.finished() + " " + (size < data.length) + " " + inflater.inflate(unpacked) + " "
                    + Arrays.mismatch(data, unpacked) + " " + inflater.getAdler() + " " + deflater.getAdler());
            deflater.end();
        }

        ByteArrayOutputStream memory = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(memory, true)) {
            out.write(data, 0, 2000);
            out.flush();
            System.out.println(new GZIPInputStream(new ByteArrayInputStream(memory.toByteArray())).readNBytes(2000)[1999]);
            out.write(data, 2000, data.length - 2000);
        }
        System.out.println(Arrays.equals(data, new GZIPInputStream(new ByteArrayInputStream(memory.toByteArray())).readAllBytes()));

        memory.reset();
        try (ZipOutputStream zip = new ZipOutputStream(memory)) {
            zip.putNextEntry(new ZipEntry("a.txt"));
            zip.write("inside".getBytes());
        }
        ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(memory.toByteArray()));
        System.out.println(zip.getNextEntry() + " " + new String(zip.readAllBytes()) + " " + zip.getNextEntry());

        inflater.reset();
        inflater.setInput(new byte[] {1, 2, 3, 4});
        try {
            inflater.inflate(text);
        } catch (DataFormatException e) {
            System.out.println("not zlib");
        }
    }
}
