import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

// Everyday library code: parses lines of text, totals them in hash maps and streams, and prints a report.
public class SalesReport {
    static final int SALES = 60_000;
    static final String[] REGIONS = {"north", "south", "east", "west", "centre"};

    record Sale(String region, String product, int quantity, long cents) {}

    static List<String> lines() {
        List<String> lines = new ArrayList<>();
        int seed = 5;
        for (int i = 0; i < SALES; i++) {
            seed = seed * 1664525 + 1013904223;
            StringBuilder line = new StringBuilder(REGIONS[(seed >>> 8) % REGIONS.length]);
            line.append(",item-").append((seed >>> 12) % 3000).append(',').append(1 + (seed >>> 28));
            lines.add(line.append(',').append((seed >>> 10) % 9000).toString());
        }
        return lines;
    }

    static Sale parse(String line) {
        String[] fields = line.split(",");
        return new Sale(fields[0], fields[1], Integer.parseInt(fields[2]), Long.parseLong(fields[3]));
    }

    static long round() {
        List<Sale> sales = lines().stream().map(SalesReport::parse).collect(Collectors.toList());
        Map<String, Long> revenue = new HashMap<>();
        for (Sale sale : sales) revenue.merge(sale.product(), sale.quantity() * sale.cents(), Long::sum);

        StringBuilder report = new StringBuilder();
        revenue.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .forEach(entry -> report.append(entry.getKey()).append(": ").append(entry.getValue()).append('\n'));
        Map<String, List<Sale>> byRegion = sales.stream().collect(Collectors.groupingBy(Sale::region));
        for (String region : REGIONS) {
            List<Sale> local = byRegion.get(region);
            report.append(local.stream().filter(sale -> sale.cents() > 500).mapToInt(Sale::quantity).sum());
            report.append(local.stream().map(Sale::product).distinct().count());
            report.append(local.stream().max(Comparator.comparingLong(Sale::cents)).orElseThrow().product());
        }
        return report.toString().hashCode();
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
