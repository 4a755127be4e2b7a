import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.BitSet;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Big numbers, random numbers, bit sets and UUIDs. */
public class Numbers {
    public static void main(String[] args) {
        BigInteger prime = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
        System.out.println(prime + " " + prime.isProbablePrime(10) + " " + prime.sqrt() + " " + prime.toString(36));
        System.out.println(BigInteger.valueOf(65537).modInverse(prime) + " " + BigInteger.TEN.modPow(prime.shiftRight(3), prime));
        System.out.println(prime.pow(40).divide(prime.pow(39).add(BigInteger.ONE)) + " " + prime.doubleValue());
        System.out.println(new BigDecimal("2").sqrt(new MathContext(30)) + " " + new BigDecimal(0.1));
        System.out.println(BigDecimal.valueOf(2.675).setScale(2, RoundingMode.HALF_EVEN) + " " + new BigDecimal("1.50E+3").toPlainString());
        System.out.println(new BigDecimal("123456789.123456789").doubleValue() + " " + new BigDecimal("6.00").stripTrailingZeros());
        try {
            BigDecimal.ONE.divide(new BigDecimal(3));
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage());
        }

        Random random = new Random(42);
        System.out.println(random.nextInt(100) + " " + random.nextLong() + " " + random.nextGaussian());
        System.out.println(random.ints(5, 0, 10).boxed().toList() + " " + new SplittableRandom(7).nextLong());
        System.out.println(ThreadLocalRandom.current().nextInt(5, 6));

        BitSet bits = BitSet.valueOf(new byte[] {5, 0, 1});
        bits.flip(60, 66);
        System.out.println(bits + " " + bits.cardinality() + " " + bits.toByteArray().length);
        System.out.println(UUID.nameUUIDFromBytes(new byte[] {1, 2, 3}) + " " + UUID.fromString("0-1-2-3-4"));
        System.out.println(UUID.randomUUID().version() + " " + UUID.randomUUID().equals(UUID.randomUUID()));
    }
}
