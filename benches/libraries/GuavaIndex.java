import com.google.common.base.Splitter;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.hash.Hashing;
import java.util.Random;

/** Splits text, indexes its words, and looks them up through a cache. */
public class GuavaIndex {
    static long round() {
        Random random = new Random(4);
        SetMultimap<String, Integer> pages = HashMultimap.create();
        Multiset<String> counts = TreeMultiset.create();
        LoadingCache<String, Integer> hashes = CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(500)
                .build(CacheLoader.from(word -> Hashing.murmur3_128().hashUnencodedChars(word).asInt()));
        long sum = 0;
        for (int page = 0; page < 4000; page++) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 60; i++) {
                text.append(Integer.toString(random.nextInt(1 + random.nextInt(3000)), 36)).append(", ");
            }
            for (String word : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
                pages.put(word, page);
                counts.add(word);
                sum += hashes.getUnchecked(word);
            }
        }
        for (String word : Iterables.limit(Multisets.copyHighestCountFirst(counts).elementSet(), 100)) {
            sum += ImmutableSortedSet.copyOf(Sets.intersection(pages.get(word), pages.get("1"))).size();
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
