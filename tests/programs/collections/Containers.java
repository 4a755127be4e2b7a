import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// The JDK's collections, on top of the core library.
public class Containers {
    enum Size { SMALL, MEDIUM, LARGE }

    record Person(String name, int age) {}

    static void arrays() {
        int[] numbers = new Random(3).ints(200, -999, 999).toArray();
        int[] sorted = numbers.clone();
        Arrays.sort(sorted);
        System.out.println(Arrays.toString(Arrays.copyOfRange(sorted, 0, 5)) + Arrays.hashCode(sorted) + " "
                + Arrays.binarySearch(sorted, sorted[50]) + Arrays.equals(numbers, sorted) + Arrays.mismatch(sorted, Arrays.copyOf(sorted, 77)));
        String[] words = Arrays.copyOf(new String[] {"b", "C", "a"}, 4);
        Arrays.sort(words, Comparator.nullsFirst(String.CASE_INSENSITIVE_ORDER));
        System.out.println(Arrays.deepToString(new Object[] {words, new long[2][1]}) + words.getClass().getSimpleName()
                + Arrays.compare("abcdefghijk".getBytes(), "abcdefghijz".getBytes()) + Arrays.hashCode("text".toCharArray())
                + Objects.deepEquals(new int[] {1}, new int[] {1}));
    }

    static void lists() {
        List<Person> people = new ArrayList<>(List.of(new Person("Bo", 30), new Person("Al", 30), new Person("Cy", 7)));
        people.sort(Comparator.comparingInt(Person::age).reversed().thenComparing(Person::name));
        System.out.println(people + " " + people.hashCode() + people.toArray(new Person[0]).length);
        try {
            for (Person person : people) people.remove(person);
        } catch (ConcurrentModificationException e) {
            System.out.println(e);
        }
        try {
            people.get(9);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e);
        }
        LinkedList<Integer> linked = new LinkedList<>(Arrays.asList(1, 2, 3, 4, 5));
        Collections.shuffle(linked, new Random(1));
        PriorityQueue<Integer> queue = new PriorityQueue<>(Comparator.reverseOrder());
        queue.addAll(linked);
        System.out.println(linked + " " + queue.poll() + new ArrayDeque<>(linked).pollLast() + new Vector<>(linked).subList(1, 3)
                + new CopyOnWriteArrayList<>(linked) + new StringJoiner(";", "<", ">").add("a").add("\u20ac"));
        // The JDK's clone writes a final field by reflection.
        System.out.println(new CopyOnWriteArrayList<>(linked).clone());
    }

    static void maps() {
        List<Map<String, Integer>> maps = List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new Hashtable<>(),
                new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>());
        for (Map<String, Integer> map : maps) {
            // These keys collide, so that hash tables turn their chains into trees.
            for (int i = 0; i < 64; i++) {
                map.merge(Integer.toBinaryString(64 + i).replace("0", "Aa").replace("1", "BB"), i, Integer::sum);
                map.computeIfAbsent("key" + i % 40, String::length);
            }
            map.values().removeIf(value -> value % 3 == 0);
            System.out.println(map.size() + " " + map.hashCode() + " " + map.toString().hashCode());
        }
        System.out.println(new EnumMap<>(Map.of(Size.LARGE, 1, Size.SMALL, 2)) + " " + EnumSet.complementOf(EnumSet.of(Size.SMALL))
                + new TreeSet<>(Set.of(3, 1, 2)).descendingSet() + new IdentityHashMap<>(Map.of("k", 1)).get(new String("k")));
    }

    static void values() {
        AtomicReference<String> reference = new AtomicReference<>("a");
        System.out.println(reference.compareAndSet("b", "c") + reference.updateAndGet(text -> text + "!") + new AtomicLong(4).incrementAndGet());
        BitSet bits = new BitSet();
        bits.set(3, 70);
        bits.flip(5, 68);
        System.out.println(bits + Arrays.toString(bits.toByteArray()) + bits.stream().sum());
        Random random = new Random(42);
        System.out.println(random.nextInt(100) + " " + random.nextLong() + " " + random.nextDouble() + " " + random.nextGaussian()
                + " " + new SplittableRandom(1).nextInt() + " " + (Math.random() < 1) + (ThreadLocalRandom.current().nextInt(5) < 5));
        UUID id = new UUID(0x0123456789abcdefL, -2);
        System.out.println(id + " " + UUID.fromString(id.toString()).equals(id) + Optional.of(id).map(UUID::version).filter(v -> v > 99));
    }

    public static void main(String[] args) {
        arrays();
        lists();
        maps();
        values();
    }
}
