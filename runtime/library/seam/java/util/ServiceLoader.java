package java.util;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import jdk.internal.core.Modules;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Namespace;

/**
 * Finds the providers of a service without the module system: the JDK's as its modules declare them, and the program's in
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
    /** Where the program's providers are found; null if only the JDK's count. */
    private final ClassLoader loader;
    /** The providers that have been found, and the names of the program's that are still to be looked up. */
    private List<Found> providers;
    private Iterator<String> pending;

    private ServiceLoader(Class<S> service, ClassLoader loader) {
        Class<?> caller = Access.caller(2);
        if (!Access.allows(caller, Objects.requireNonNull(service), null, Modifier.PUBLIC)) {
            throw new ServiceConfigurationError(service.getName() + ": service type not accessible");
        }
        this.service = service;
        boolean seesProgram = loader != ClassLoader.getPlatformClassLoader() && !Classes.has(service, Classes.INTERNAL);
        this.loader = !seesProgram ? null : loader != null ? loader : ClassLoader.getSystemClassLoader();
    }

    public static <S> ServiceLoader<S> load(Class<S> service) {
        return new ServiceLoader<>(service, Thread.currentThread().getContextClassLoader());
    }

    public static <S> ServiceLoader<S> load(Class<S> service, ClassLoader loader) {
        return new ServiceLoader<>(service, loader);
    }

    static <S> ServiceLoader<S> load(Class<S> service, ClassLoader loader, Module caller) {
        return new ServiceLoader<>(service, caller.isNamed() ? ClassLoader.getPlatformClassLoader() : loader);
    }

    public static <S> ServiceLoader<S> loadInstalled(Class<S> service) {
        return new ServiceLoader<>(service, ClassLoader.getPlatformClassLoader());
    }

    /** A layer has only the JDK's modules. */
    public static <S> ServiceLoader<S> load(ModuleLayer layer, Class<S> service) {
        Objects.requireNonNull(layer);
        return new ServiceLoader<>(service, ClassLoader.getPlatformClassLoader());
    }

    /** The providers of these modules need native libraries, and would fail a search for any other. */
    private static boolean needsNativeCode(String module) {
        return module.startsWith("jdk.management") || module.startsWith("jdk.internal.")
                || List.of("jdk.jfr", "jdk.crypto.cryptoki", "java.smartcardio").contains(module);
    }

    /** Whether there is a provider at this index. A bad one throws when its turn comes, and is then passed over. */
    private boolean reaches(int index) {
        if (providers == null) {
            providers = new ArrayList<>();
            String[] declared = Access.isLibrary(service) ? Modules.providers(service.getName()) : new String[0];
            for (int i = 0; i < declared.length; i += 2) {
                if (!needsNativeCode(declared[i])) providers.add(new Found(Namespace.LIBRARY.named(declared[i + 1])));
            }
        }
        if (index < providers.size()) return true;
        if (loader == null) return false;
        if (pending == null) {
            // If the listings cannot be read, only this call throws.
            pending = Collections.emptyIterator();
            pending = listedNames().iterator();
        }
        while (index >= providers.size() && pending.hasNext()) providers.add(new Found(providerClass(pending.next())));
        return index < providers.size();
    }

    private Set<String> listedNames() {
        Set<String> names = new LinkedHashSet<>();
        try {
            for (URL listing : Collections.list(loader.getResources("META-INF/services/" + service.getName()))) {
                try (InputStream stream = listing.openStream()) {
                    String text = new String(stream.readAllBytes(), "UTF-8").replace("\ufeff", "");
                    for (String line : text.replace('\r', '\n').split("\n")) names.add(line.split("#", 2)[0].trim());
                }
            }
        } catch (IOException cause) {
            throw failure("Error accessing configuration file", cause);
        }
        names.remove("");
        return names;
    }

    private Class<?> providerClass(String name) {
        try {
            Class<?> type = Class.forName(name, false, loader);
            if (Classes.has(type, Classes.INTERNAL)) throw new ClassNotFoundException(name);
            if (!service.isAssignableFrom(type)) throw failure(name + " not a subtype", null);
            type.getConstructor();
            return type;
        } catch (ClassNotFoundException missing) {
            throw failure("Provider " + name + " not found", null);
        } catch (NoSuchMethodException cause) {
            throw failure(name + " Unable to get public no-arg constructor", cause);
        }
    }

    private ServiceConfigurationError failure(String what, Throwable cause) {
        return new ServiceConfigurationError(service.getName() + ": " + what, cause);
    }

    /** Goes through the providers, and gives a view of each. */
    private abstract class Cursor<T> implements Iterator<T> {
        private int index;

        abstract T view(Found provider);

        @Override
        public boolean hasNext() { return reaches(index); }

        @Override
        public T next() {
            if (!hasNext()) throw new NoSuchElementException();
            return view(providers.get(index++));
        }
    }

    @Override
    public Iterator<S> iterator() {
        return new Cursor<S>() {
            @Override
            S view(Found provider) { return provider.shared(); }
        };
    }

    public Stream<Provider<S>> stream() {
        Iterator<Provider<S>> cursor = new Cursor<Provider<S>>() {
            @Override
            Provider<S> view(Found provider) { return provider; }
        };
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(cursor, Spliterator.ORDERED), false);
    }

    public Optional<S> findFirst() { return reaches(0) ? Optional.of(iterator().next()) : Optional.empty(); }

    public void reload() {
        providers = null;
        pending = null;
    }

    @Override
    public String toString() { return "java.util.ServiceLoader[" + service.getName() + "]"; }

    private final class Found implements Provider<S> {
        private final Class<? extends S> type;
        /** The static method that a provider in a module may have in the place of a constructor. */
        private final Declaration factory;
        private S instance;

        Found(Class<?> type) {
            Declaration method = Access.isLibrary(type) ? Members.find(Members.of(type).methods, "provider", "()") : null;
            factory = method != null && method.isStatic() ? method : null;
            this.type = (factory != null ? factory.type() : type).asSubclass(service);
        }

        @Override
        public Class<? extends S> type() { return type; }

        S shared() { return instance != null ? instance : (instance = get()); }

        @Override
        public S get() {
            try {
                return factory != null ? type.cast(factory.invoke(null, null, true)) : type.getConstructor().newInstance();
            } catch (ReflectiveOperationException | LinkageError fault) {
                Throwable cause = fault instanceof InvocationTargetException ? fault.getCause() : fault;
                throw failure("Provider " + type.getName() + " could not be instantiated", cause);
            }
        }
    }
}
