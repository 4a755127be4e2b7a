import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.Normalizer;
import java.text.NumberFormat;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.Scanner;

/** Formatter, java.text, Scanner and locales. */
public class Formatting {
    public static void main(String[] args) throws Exception {
        System.out.printf("%d %5d %-5d| %05d %,d %+d %(d %x %#o%n", 1, 2, 3, 4, 1234567, 5, -6, 255, 8);
        System.out.printf("%s %10s %-10s| %.2s %S %c %b %%%n", "a", "right", "left", "cut", "up", 'x', null);
        System.out.printf("%f %.2f %10.3f %,.1f %e %g %a%n", 1.5, 2.345, Math.PI, 1234567.89, 12345.678, 0.00012, 1.0);
        System.out.println(String.format(Locale.ROOT, "%,d %.3f %2$s %<s", 9876543210L, new BigDecimal("1.23456")));
        System.out.println("%,d %x".formatted(BigInteger.TEN.pow(20), BigInteger.valueOf(-255)));
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234.5));
        try {
            String.format("%d", "text");
        } catch (IllegalFormatException e) {
            System.out.println(e);
        }

        System.out.println(new DecimalFormat("#,##0.00;(#)").format(-1234.565));
        System.out.println(NumberFormat.getCurrencyInstance(Locale.US).format(19.5));
        System.out.println(NumberFormat.getPercentInstance().format(0.256));
        System.out.println(NumberFormat.getInstance().parse("1,234.5"));
        System.out.println(MessageFormat.format("{0} has {1,number,integer} files", "disk", 1200));
        System.out.println(Normalizer.normalize("\u00e9", Normalizer.Form.NFD).length());

        System.out.println(Locale.getDefault() + " " + Locale.US.toLanguageTag() + " [" + Locale.ROOT + "]");
        System.out.println(Locale.US.getDisplayName() + " " + Locale.forLanguageTag("tr-TR").getISO3Country());

        Scanner scanner = new Scanner("12 -3.5 word 1,000\nsecond line\na;b;c");
        System.out.println(scanner.nextInt() + " " + scanner.nextDouble() + " " + scanner.hasNextInt());
        System.out.println(scanner.next() + " " + scanner.nextLong() + scanner.nextLine() + " " + scanner.nextLine());
        scanner.useDelimiter(";").forEachRemaining(System.out::println);
        System.out.println(new Scanner(System.in).hasNextLine());
    }
}
