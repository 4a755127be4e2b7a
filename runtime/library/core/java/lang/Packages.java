package java.lang;

import java.util.ArrayList;
import java.util.List;

/** The packages of one class loader. They form a list, so that asking for one needs no JDK. */
final class Packages {
    private record Link(Package item, Link earlier) {}

    private final ClassLoader loader;
    private volatile Link latest;

    Packages(ClassLoader loader) { this.loader = loader; }

    private Package known(String name) {
        Link link = latest;
        while (link != null && !link.item.getName().equals(name)) link = link.earlier;
        return link == null ? null : link.item;
    }

    /** Gives the package that is then known under its name. */
    synchronized Package add(Package fresh) {
        Package known = known(fresh.getName());
        if (known == null) latest = new Link(fresh, latest);
        return known != null ? known : fresh;
    }

    Package of(Class<?> type) {
        Package known = known(type.getPackageName());
        if (known == null) known = add(new Package(type.getPackageName(), loader, null, null));
        if (known.sample == null && !type.isUnloadable$()) known.sample = type;
        return known;
    }

    /** Null unless it was defined, or a class in it was. */
    Package find(String name) {
        if (known(name) == null && loader instanceof BuiltInLoader) addLoaded();
        return known(name);
    }

    private void addLoaded() {
        for (String name : loader.namespace$().packages()) add(new Package(name, loader, null, null));
    }

    List<Package> all() {
        addLoaded();
        List<Package> all = new ArrayList<>();
        for (Link link = latest; link != null; link = link.earlier) all.add(link.item);
        return all;
    }
}
