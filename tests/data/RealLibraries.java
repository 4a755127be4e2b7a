import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableSortedMultiset;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.builder.EqualsBuilder;
import org.apache.commons.lang3.builder.ToStringBuilder;
import org.apache.commons.lang3.builder.ToStringStyle;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.time.DurationFormatUtils;

/** Work for Gson, Commons Lang and Guava. */
public class RealLibraries {
    enum State { OPEN, @SerializedName("done") CLOSED }

    record Line(String item, BigDecimal price) {}

    static class Order {
        @SerializedName("order_id")
        private long id;
        State state;
        List<Line> lines;
        Map<String, double[]> extras;
    }

    public static void main(String[] args) throws Exception {
        Gson gson = new GsonBuilder().setPrettyPrinting().create();
        String json = "[{order_id: 7, state: done, lines: [{item: 'a<b', price: 1.50}], extras: {weights: [1e3, 0.1]}}]";
        List<Order> orders = gson.fromJson(json, new TypeToken<List<Order>>() {}.getType());
        System.out.println(gson.toJson(orders));

        Order order = orders.get(0);
        System.out.println(ToStringBuilder.reflectionToString(order.lines.get(0), ToStringStyle.SHORT_PREFIX_STYLE));
        System.out.println(EqualsBuilder.reflectionEquals(order, new Order()) + " " + Fraction.getFraction(0.375));
        System.out.println(StringUtils.abbreviate(StringUtils.stripAccents("d\u00e9j\u00e0 vu all over again"), 12));
        System.out.println(DurationFormatUtils.formatDurationWords(93_784_000L, true, true));

        List<String> words = Splitter.onPattern("\\W+").omitEmptyStrings().splitToList(json);
        System.out.println(ImmutableSortedMultiset.copyOf(words) + " " + Sets.powerSet(Sets.newTreeSet(words)).size());
        System.out.println(Hashing.murmur3_128().hashString(json, StandardCharsets.UTF_8));
        System.out.println(BaseEncoding.base32().encode(Hashing.sha256().hashInt(1).asBytes()));
        LoadingCache<String, Integer> cache =
                CacheBuilder.newBuilder().maximumSize(4).concurrencyLevel(1).build(CacheLoader.from(String::length));
        System.out.println(words.stream().mapToInt(cache::getUnchecked).sum() + " " + cache.size());

        try (InputStream resource = StringUtils.class.getResourceAsStream("StringUtils.class")) {
            System.out.println(Hashing.crc32().hashBytes(resource.readAllBytes()));
        }
        System.out.println(Gson.class.getResource("Gson.class").openStream().read());
    }
}
