import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** The library's loops that dexlift replaces, at lengths and offsets around each boundary of a word or a block. */
public class TunedLoops {
    static final Random RANDOM = new Random(17);

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Feeds the cipher in two uneven parts. */
    static byte[] inParts(Cipher cipher, byte[] input) throws Exception {
        byte[] output = new byte[input.length + 40];
        int cut = RANDOM.nextInt(input.length + 1), size = cipher.update(input, 0, cut, output, 3);
        size += cipher.doFinal(input, cut, input.length - cut, output, 3 + size);
        return Arrays.copyOfRange(output, 3, 3 + size);
    }

    static void ciphers() throws Exception {
        for (String mode : "ECB/PKCS5Padding CBC/PKCS5Padding CTS/NoPadding CTR/NoPadding GCM/NoPadding".split(" ")) {
            int hash = 0;
            for (int length : new int[] {16, 17, 31, 32, 100, 1000, 40_001}) {
                SecretKeySpec key = new SecretKeySpec(bytes(16 + length % 3 * 8), "AES");
                byte[] plain = bytes(length), start = bytes(16);
                // The counter carries into its high half.
                Arrays.fill(start, 6, 15, (byte) -1);
                AlgorithmParameterSpec parameters = mode.startsWith("ECB") ? null
                        : mode.startsWith("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start);
                Cipher cipher = Cipher.getInstance("AES/" + mode);
                cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
                byte[] secret = inParts(cipher, plain);
                cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                if (!Arrays.equals(inParts(cipher, secret), plain)) throw new AssertionError(mode + length);
                hash = 31 * hash + Arrays.hashCode(secret);
            }
            System.out.println(mode + " " + hash);
        }
    }

    static void sums() throws Exception {
        byte[] data = bytes(6000);
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length = 0; length < 200; length += 9) digest.update(data, length % 5, length);
            System.out.println(name + " " + HexFormat.of().formatHex(digest.digest()));
        }
        for (Checksum sum : List.of(new CRC32C(), new Adler32())) {
            for (int length = 0; length < 5990; length += 1 + length / 2) sum.update(data, length % 9, length);
            sum.update(7);
            sum.update(ByteBuffer.allocateDirect(100).put(data, 0, 100).position(3));
            System.out.println(sum.getValue());
        }
    }

    static void powers() {
        int hash = 0;
        for (int bits : new int[] {2, 33, 64, 65, 96, 128, 521, 1024}) {
            BigInteger full = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            for (BigInteger modulus : List.of(full, new BigInteger(bits, RANDOM).setBit(bits - 1).setBit(0))) {
                for (BigInteger base : List.of(modulus.subtract(BigInteger.TWO), new BigInteger(bits + 9, RANDOM))) {
                    hash = 31 * hash + base.modPow(new BigInteger(40, RANDOM), modulus).hashCode();
                }
            }
        }
        System.out.println(hash);
    }

    static String text(String alphabet, int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) text.append(alphabet.charAt(RANDOM.nextInt(12) == 0 ? RANDOM.nextInt(4) : 0));
        return text.toString();
    }

    static void texts() {
        String[] alphabets = {"a`bc", "ab\u00e1\0", "ab\u0161\u6100"};
        int hash = 0;
        for (int i = 0; i < 900; i++) {
            String a = text(alphabets[i % 3], i % 70), b = text(alphabets[i / 3 % 3], 1 + i % 4);
            String like = a.substring(0, RANDOM.nextInt(a.length() + 1)) + b;
            hash = Objects.hash(hash, a, a.compareTo(like), like.compareTo(a), a.indexOf(b, i % 7), like.indexOf(b),
                    a.indexOf(alphabets[i / 3 % 3].charAt(i % 4), i % 5), a.regionMatches(1, like, 1, i % 50),
                    new StringBuilder(like).indexOf(b), Arrays.hashCode(like.getBytes(StandardCharsets.UTF_8)),
                    new String(like.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
        }
        System.out.println(hash);
    }

    static void exactHandles() {
        VarHandle ints =
                MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).withInvokeExactBehavior();
        byte[] data = new byte[8];
        ints.set(data, 1, 258);
        System.out.println((int) ints.get(data, 2));
        List<Runnable> misfits = List.of(() -> ints.set((Object) data, 1, 2), () -> ints.set(data, (short) 1, 2),
                () -> System.out.println((long) ints.get(data, 2)));
        for (Runnable misfit : misfits) {
            try {
                misfit.run();
            } catch (WrongMethodTypeException expected) {
                System.out.println("refused");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ciphers();
        sums();
        powers();
        texts();
        exactHandles();
    }
}
