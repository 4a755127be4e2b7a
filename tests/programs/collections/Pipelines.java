import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.*;

// The JDK's streams, on top of the core library.
public class Pipelines {
    public static void main(String[] args) {
        List<String> words = List.of("the quick brown fox jumps over the lazy dog".split(" "));
        System.out.println(words.stream().distinct().sorted().map(String::toUpperCase).collect(joining(",", "[", "]")));
        System.out.println(words.stream().collect(groupingBy(String::length, TreeMap::new, counting())).toString());
        System.out.println(words.stream().collect(partitioningBy(word -> word.contains("o"), toUnmodifiableList())));
        System.out.println(words.stream().flatMapToInt(String::chars).skip(2).limit(20).average());
        System.out.println(words.stream().max(Comparator.naturalOrder()).orElseThrow() + words.stream().toArray(String[]::new).length);
        System.out.println(Stream.iterate(1L, n -> n * 3).takeWhile(n -> n < 1000).toList());
        System.out.println(IntStream.rangeClosed(1, 100).mapToDouble(n -> 1.0 / n).sum());
        System.out.println(LongStream.range(0, 50).boxed().collect(toMap(n -> n % 4, n -> n, Long::sum)));
        try {
            Stream.of(1, 1).collect(toMap(n -> n, n -> n));
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
