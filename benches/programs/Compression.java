// Byte-level work: LZ77 with hash chains, the matching decoder, and a table-driven CRC.
public class Compression {
    static final int WINDOW = 1 << 15, SHORTEST = 4, LONGEST = 127 + SHORTEST, TRIES = 8;
    static final byte[] INPUT = input();
    static final int[] CRC_TABLE = crcTable();

    static byte[] input() {
        byte[] bytes = new byte[2 << 20];
        int seed = 9;
        for (int i = 0; i < bytes.length; ) {
            seed = seed * 1664525 + 1013904223;
            int word = (seed >>> 18) >> ((seed >>> 8) & 7);
            for (int n = 3 + word % 7; n > 0 && i < bytes.length; n--) bytes[i++] = (byte) ('a' + (word * n + word / n) % 26);
        }
        return bytes;
    }

    static int[] crcTable() {
        int[] table = new int[256];
        for (int i = 0; i < table.length; i++) {
            table[i] = i;
            for (int bit = 0; bit < 8; bit++) table[i] = table[i] >>> 1 ^ -(table[i] & 1) & 0xedb88320;
        }
        return table;
    }

    static int crc(byte[] bytes) {
        int crc = -1;
        for (byte b : bytes) crc = crc >>> 8 ^ CRC_TABLE[(crc ^ b) & 0xff];
        return ~crc;
    }

    static int compress(byte[] in, byte[] out) {
        int[] latest = new int[1 << 14], earlier = new int[WINDOW];
        int size = 0;
        for (int i = 0; i < in.length; ) {
            int best = 0, distance = 0;
            if (i + LONGEST < in.length) {
                int hash = (in[i] | in[i + 1] << 8 | in[i + 2] << 16 | in[i + 3] << 24) * 0x9e3779b1 >>> 18;
                for (int at = latest[hash], n = 0; at > 0 && i - at < WINDOW && n < TRIES; at = earlier[at % WINDOW], n++) {
                    int length = 0;
                    while (length < LONGEST && in[at + length] == in[i + length]) length++;
                    if (length > best) {
                        best = length;
                        distance = i - at;
                    }
                }
                earlier[i % WINDOW] = latest[hash];
                latest[hash] = i;
            }
            if (best < SHORTEST) {
                out[size++] = in[i++];
            } else {
                out[size++] = (byte) ~(best - SHORTEST);
                out[size++] = (byte) distance;
                out[size++] = (byte) (distance >> 8);
                i += best;
            }
        }
        return size;
    }

    static void expand(byte[] in, int size, byte[] out) {
        for (int i = 0, at = 0; i < size; ) {
            byte token = in[i++];
            if (token >= 0) {
                out[at++] = token;
            } else {
                int distance = in[i++] & 0xff | in[i++] << 8;
                for (int n = ~token + SHORTEST; n > 0; n--, at++) out[at] = out[at - distance];
            }
        }
    }

    static long round() {
        byte[] packed = new byte[INPUT.length], unpacked = new byte[INPUT.length];
        int size = compress(INPUT, packed);
        expand(packed, size, unpacked);
        return (long) size << 32 ^ crc(unpacked);
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        long checksum = 0;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            long result = round();
            long elapsed = System.nanoTime() - start;
            System.err.println("round " + i + " " + elapsed);
            if (i > 0 && result != checksum) throw new IllegalStateException("rounds disagree");
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
