package jdk.internal.core.reflect;

import java.lang.reflect.Modifier;

/** The members of one class, as reflection finds them. The arrays are shared. */
public final class Members {
    public final Class<?> holder;
    public final Declaration[] fields;
    public final Declaration[] methods;
    public final Declaration[] constructors;
    public final Metadata metadata;
    private volatile Declaration[] publicMethods;

    // What other parts of the library keep for the class.
    public volatile Object proxyClass;
    public volatile Object classData;
    public volatile Object annotationType;
    public volatile Object dynamicConstants;
    public volatile Declaration[] fieldsByOffset;

    public Members(Class<?> holder) {
        this.holder = holder;
        fields = declared(false);
        Gathered ordinary = new Gathered();
        Gathered special = new Gathered();
        for (Declaration method : declared(true)) {
            boolean isHelper = method.name.endsWith("$") && Access.isLibrary(holder);
            if (!method.name.equals("<clinit>") && !isHelper) (method.isConstructor() ? special : ordinary).add(method);
        }
        methods = ordinary.toArray();
        constructors = special.toArray();
        metadata = new Metadata(holder, Metadata.CLASS, 0);
    }

    public static Members of(Class<?> type) { return type.members$(); }

    /** For the library's own use: a field that a class declares. */
    public static Declaration field(Class<?> holder, String name) { return find(of(holder).fields, name, ""); }

    /** A name and a descriptor for each member. */
    private static native String[] names(Class<?> holder, boolean methods);

    private static native int[] modifiers(Class<?> holder, boolean methods);

    private Declaration[] declared(boolean methods) {
        String[] names = names(holder, methods);
        int[] modifiers = modifiers(holder, methods);
        Declaration[] all = new Declaration[modifiers.length];
        for (int i = 0; i < all.length; i++) {
            Class<?> made = methods && names[2 * i].equals("<init>") ? holder : null;
            all[i] = new Declaration(holder, i, names[2 * i], names[2 * i + 1], modifiers[i], made);
        }
        return all;
    }

    /** The fields of the class and its supertypes, in the order in which a name is looked up. */
    public Declaration[] allFields() {
        Gathered found = new Gathered();
        for (Declaration field : fields) found.add(field);
        for (Class<?> supertype : holder.getInterfaces()) found.addNew(of(supertype).allFields());
        if (holder.getSuperclass() != null) found.addNew(of(holder.getSuperclass()).allFields());
        return found.toArray();
    }

    /** The public methods that the class declares, and those that it inherits and does not override. */
    public Declaration[] publicMethods() {
        if (publicMethods == null) {
            Gathered found = new Gathered();
            for (Declaration method : onlyPublic(methods)) found.add(method);
            if (holder.getSuperclass() != null) {
                for (Declaration method : of(holder.getSuperclass()).publicMethods()) found.inherit(method);
            }
            for (Class<?> supertype : holder.getInterfaces()) {
                for (Declaration method : of(supertype).publicMethods()) {
                    if (!method.isStatic()) found.inherit(method);
                }
            }
            publicMethods = found.toArray();
        }
        return publicMethods;
    }

    public static Declaration[] onlyPublic(Declaration[] members) {
        Gathered found = new Gathered();
        for (Declaration member : members) {
            if (Modifier.isPublic(member.modifiers)) found.add(member);
        }
        return found.toArray();
    }

    /** A member by its name and the start of its descriptor. Of several methods, the one with the narrowest result. */
    public static Declaration find(Declaration[] members, String name, String descriptorStart) {
        Declaration best = null;
        for (Declaration member : members) {
            if (!member.name.equals(name) || !member.descriptor.startsWith(descriptorStart)) continue;
            if (member.isField()) return member;
            if (best == null || best.type() != member.type() && best.type().isAssignableFrom(member.type())) {
                best = member;
            }
        }
        return best;
    }

    public static Declaration find(Declaration[] members, String name, Class<?>[] parameters) {
        StringBuilder descriptor = new StringBuilder("(");
        for (int i = 0; parameters != null && i < parameters.length; i++) {
            if (parameters[i] == null) return null;
            descriptor.append(parameters[i].descriptorString());
        }
        Declaration found = find(members, name, descriptor.append(')').toString());
        // Two loaders can have different classes of one name.
        for (int i = 0; found != null && parameters != null && i < parameters.length; i++) {
            if (found.parameters()[i] != parameters[i]) return null;
        }
        return found;
    }

    /** A growing list. It stands in for {@code ArrayList}, since reflection must work with no JDK. */
    private static final class Gathered {
        private Declaration[] items = new Declaration[8];
        private int count;

        void add(Declaration member) {
            if (count == items.length) items = resized(2 * count);
            items[count++] = member;
        }

        void addNew(Declaration[] members) {
            int known = count;
            for (Declaration member : members) {
                int at = 0;
                while (at < known && items[at] != member) at++;
                if (at == known) add(member);
            }
        }

        /** Adds a method unless one here overrides it, and drops those that it overrides. */
        void inherit(Declaration method) {
            for (int i = 0; i < count; i++) {
                if (overrides(items[i], method)) return;
            }
            int kept = 0;
            for (int i = 0; i < count; i++) {
                if (!overrides(method, items[i])) items[kept++] = items[i];
            }
            count = kept;
            add(method);
        }

        private static boolean overrides(Declaration method, Declaration other) {
            if (!method.name.equals(other.name) || !method.descriptor.equals(other.descriptor)) return false;
            boolean ofOneKind = method.holder.isInterface() == other.holder.isInterface();
            return ofOneKind ? other.holder.isAssignableFrom(method.holder) : other.holder.isInterface();
        }

        Declaration[] toArray() { return resized(count); }

        private Declaration[] resized(int length) {
            Declaration[] copy = new Declaration[length];
            System.arraycopy(items, 0, copy, 0, count);
            return copy;
        }
    }
}
