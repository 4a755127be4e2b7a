package java.lang;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.internal.core.Modules;

/** The layer of the JDK's modules, or the empty one. A program can make no others. */
public final class ModuleLayer {
    private static final ModuleLayer EMPTY = new ModuleLayer();
    private static final ModuleLayer BOOT = new ModuleLayer();

    private ModuleLayer() {}

    public static ModuleLayer empty() { return EMPTY; }
    public static ModuleLayer boot() { return BOOT; }

    public List<ModuleLayer> parents() { return this == BOOT ? List.of(EMPTY) : List.of(); }

    private Stream<String> names() { return this == BOOT ? Arrays.stream(Modules.names()) : Stream.empty(); }

    public Set<Module> modules() { return names().map(Module::named).collect(Collectors.toUnmodifiableSet()); }
    public Optional<Module> findModule(String name) { return names().filter(name::equals).findAny().map(Module::named); }

    public ClassLoader findLoader(String name) {
        return findModule(name).orElseThrow(() -> new IllegalArgumentException("Module " + name + " not known in this layer"))
                .getClassLoader();
    }

    @Override public String toString() { return names().collect(Collectors.joining(", ")); }
}
