import java.io.*;
import java.math.BigDecimal;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;

/** Where libcore differs from a JDK. The expected output comes from the source of Android 14. */
public class Libcore extends Cases {
    static final byte[] SURROGATE = {(byte) 0xed, (byte) 0xa0, (byte) 0x80};

    static SimpleDateFormat dates(String pattern, String zone) {
        SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
        format.setTimeZone(TimeZone.getTimeZone(zone));
        return format;
    }

    public static void main(String[] args) {
        show("charAt", () -> "abc".charAt(3));
        show("substring", () -> "abc".substring(4));
        show("range", () -> "abc".substring(2, 1));
        show("region", () -> new String(new byte[2], 1, 2));
        show("getChars", () -> {
            "abc".getChars(0, 1, new char[1], -1);
            return "copied";
        });
        show("builder", () -> new StringBuilder("abc").deleteCharAt(3));
        show("builder range", () -> new StringBuilder("abc").delete(4, 5));
        show("parseInt", () -> Integer.parseInt(null));
        show("floats", () -> List.of((float) (1 << 30), 2e23, 0.1f, BigDecimal.valueOf(2e23)));

        show("decode", () -> new String(SURROGATE, "UTF-8").length());
        show("reader", () -> new InputStreamReader(new ByteArrayInputStream(SURROGATE), "UTF-8").read(new char[9]));
        show("ASCII", () -> new String("a\ud83d\ude00".getBytes(StandardCharsets.US_ASCII)));
        show("UTF-16BE", () -> Arrays.toString("\ud800".getBytes("UTF-16BE")));

        // Sixteen comes first in a table of sixteen, and last in a larger one.
        List<Integer> twelve = IntStream.rangeClosed(5, 16).boxed().collect(Collectors.toList());
        show("set copy", () -> new HashSet<>(twelve));
        show("smaller set copy", () -> new HashSet<>(twelve.subList(1, 12)));
        show("addAll", () -> {
            Set<Integer> set = new HashSet<>(16);
            set.addAll(twelve);
            return set;
        });
        show("map copy", () -> new HashMap<>(new TreeMap<>(Map.of(1, "", 2, "", 4, ""))).keySet());
        show("asList", () -> Arrays.asList("a").toArray().getClass().getName());

        Date date = new Date(1_700_000_000_123L);
        show("offsets", () -> dates("Z ZZZZ ZZZZZ XXX", "Asia/Kolkata").format(date));
        show("fractions", () -> dates("S SS SSS SSSSSS", "UTC").format(date));
        show("names", () -> dates("MMMM MMMMM EEEEE ccc 'c' hB", "UTC").format(date));
        show("zones", () -> dates("z", "Asia/Shanghai").format(date) + " "
                + dates("z", "America/Chicago").format(date));
        show("UTC", () -> date);
        show("parse fraction", () -> dates("s.SSS", "UTC").parse("1.78").getTime());
        show("parse long fraction", () -> dates("s.SSS", "UTC").parse("1.123456").getTime());
        show("parse offset", () -> dates("HZ", "UTC").parse("2+01:00").getTime());
        show("default pattern", () -> new SimpleDateFormat().toPattern());
        show("calendar", () -> Calendar.getInstance(new Locale("th", "TH")).getCalendarType());
        show("Hebrew", () -> new Locale("he").getLanguage());

        show("host", () -> new URI("http://a_b.example/").getHost());
        show("no match", () -> Pattern.compile("a").matcher("").group());
        show("flags", () -> Pattern.compile("(?i)a", Pattern.DOTALL).flags());
        show("unsupported flag", () -> Pattern.compile("a", Pattern.UNICODE_CHARACTER_CLASS));
        show("properties", () -> Stream.of("java.vm.name", "java.vm.version", "java.vendor", "java.version")
                .map(System::getProperty).collect(Collectors.toList()));
    }
}
