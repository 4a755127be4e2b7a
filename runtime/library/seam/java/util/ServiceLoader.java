package java.util;

import java.lang.reflect.Modifier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;

/**
 * Finds the providers of a service without the module system: the JDK's from a fixed list, and the program's in
 * {@code META-INF/services}.
 */
public final class ServiceLoader<S> implements Iterable<S> {
    /** A provider that need not have been made yet. */
    public interface Provider<S> extends Supplier<S> {
        Class<? extends S> type();

        @Override
        S get();
    }

    private final Class<S> service;
    private final boolean seesProgram;
    private List<Found> providers;

    private ServiceLoader(Class<S> service, boolean seesProgram) {
        Class<?> caller = Access.caller(2);
        if (!Access.allows(caller, Objects.requireNonNull(service), null, Modifier.PUBLIC)) {
            throw new ServiceConfigurationError(service.getName() + ": service type not accessible");
        }
        this.service = service;
        this.seesProgram = seesProgram && !Classes.has(service, Classes.INTERNAL);
    }

    public static <S> ServiceLoader<S> load(Class<S> service) { return new ServiceLoader<>(service, true); }

    public static <S> ServiceLoader<S> load(Class<S> service, ClassLoader loader) {
        return new ServiceLoader<>(service, loader != ClassLoader.getPlatformClassLoader());
    }

    static <S> ServiceLoader<S> load(Class<S> service, ClassLoader loader, Module caller) {
        return new ServiceLoader<>(service, !caller.isNamed());
    }

    public static <S> ServiceLoader<S> loadInstalled(Class<S> service) { return new ServiceLoader<>(service, false); }

    /** The names that any supported JDK has for its providers. Each JDK lacks some. */
    private static List<String> builtIn(String service) {
        return switch (service) {
            case "java.nio.charset.spi.CharsetProvider" -> List.of("sun.nio.cs.ext.ExtendedCharsets");
            case "sun.util.locale.provider.LocaleDataMetaInfo" -> List.of(
                    "sun.util.resources.cldr.provider.CLDRLocaleDataMetaInfo",
                    "sun.util.resources.provider.NonBaseLocaleDataMetaInfo");
            case "sun.util.resources.LocaleData$CommonResourceBundleProvider" ->
                    List.of("sun.util.resources.provider.LocaleDataProvider");
            case "sun.util.resources.LocaleData$SupplementaryResourceBundleProvider" ->
                    List.of("sun.util.resources.provider.SupplementaryLocaleDataProvider");
            case "java.util.random.RandomGenerator" -> List.of(
                    "java.security.SecureRandom", "java.util.Random", "java.util.SplittableRandom",
                    "jdk.random.L32X64MixRandom", "jdk.random.L64X128MixRandom", "jdk.random.L64X128StarStarRandom",
                    "jdk.random.L64X256MixRandom", "jdk.random.L64X1024MixRandom", "jdk.random.L128X128MixRandom",
                    "jdk.random.L128X256MixRandom", "jdk.random.L128X1024MixRandom", "jdk.random.Xoroshiro128PlusPlus",
                    "jdk.random.Xoshiro256PlusPlus");
            default -> List.of();
        };
    }

    private List<Found> providers() {
        if (providers != null) return providers;
        List<Found> found = new ArrayList<>();
        for (String name : builtIn(service.getName())) {
            Class<?> type = Classes.named(name);
            if (type != null) found.add(new Found(type));
        }
        byte[] listing = seesProgram ? Classes.resource("META-INF/services/" + service.getName(), false) : null;
        Set<String> seen = new HashSet<>();
        for (String line : listing == null ? new String[0] : new String(listing).split("\n")) {
            String name = line.split("#", 2)[0].trim();
            if (name.isEmpty() || !seen.add(name)) continue;
            Class<?> type = Classes.named(name);
            if (type == null || Classes.has(type, Classes.INTERNAL)) throw failure("Provider " + name + " not found", null);
            found.add(new Found(type));
        }
        return providers = found;
    }

    private ServiceConfigurationError failure(String what, Throwable cause) {
        return new ServiceConfigurationError(service.getName() + ": " + what, cause);
    }

    @Override
    public Iterator<S> iterator() {
        Iterator<Found> rest = providers().iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() { return rest.hasNext(); }

            @Override
            public S next() { return rest.next().shared(); }
        };
    }

    public Stream<Provider<S>> stream() { return new ArrayList<Provider<S>>(providers()).stream(); }

    public Optional<S> findFirst() { return providers().isEmpty() ? Optional.empty() : Optional.of(iterator().next()); }

    public void reload() { providers = null; }

    @Override
    public String toString() { return "java.util.ServiceLoader[" + service.getName() + "]"; }

    private final class Found implements Provider<S> {
        private final Class<? extends S> type;
        private S instance;

        Found(Class<?> type) {
            if (!service.isAssignableFrom(type)) throw failure(type.getName() + " not a subtype", null);
            this.type = type.asSubclass(service);
        }

        @Override
        public Class<? extends S> type() { return type; }

        S shared() { return instance != null ? instance : (instance = get()); }

        @Override
        public S get() {
            try {
                return type.getConstructor().newInstance();
            } catch (ReflectiveOperationException cause) {
                throw failure("Provider " + type.getName() + " could not be instantiated", cause);
            }
        }
    }
}
