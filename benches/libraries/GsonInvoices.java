import com.google.gson.Gson;
import java.util.*;

/** Writes objects as JSON and reads them back, by reflection. */
public class GsonInvoices {
    static class Line {
        String article;
        int count;
        double price;
    }

    static class Invoice {
        long number;
        boolean isPaid;
        List<Line> lines = new ArrayList<>();
        Map<String, String> notes = new TreeMap<>();
    }

    static final Gson GSON = new Gson();

    static long round() {
        Random random = new Random(3);
        long sum = 0;
        for (int number = 0; number < 12_000; number++) {
            Invoice invoice = new Invoice();
            invoice.number = number;
            invoice.isPaid = random.nextBoolean();
            invoice.notes.put("shop", "No. " + random.nextInt(40));
            for (int left = random.nextInt(12); left > 0; left--) {
                Line line = new Line();
                line.article = "article \"" + random.nextInt(5000) + "\"";
                line.count = random.nextInt(9);
                line.price = random.nextInt(10_000) / 4.0;
                invoice.lines.add(line);
            }
            String text = GSON.toJson(invoice);
            for (Line line : GSON.fromJson(text, Invoice.class).lines) sum += (long) (line.count * line.price);
            sum += text.length();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int round = 0, rounds = Integer.parseInt(args[0]); round < rounds; round++) {
            long start = System.nanoTime();
            checksum = round();
            System.err.println("round " + round + " " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
