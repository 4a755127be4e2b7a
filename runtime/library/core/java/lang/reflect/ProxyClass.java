package java.lang.reflect;

import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Generics;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Namespace;

/** A generated subclass of {@link Proxy}, with the methods that it passes on. */
final class ProxyClass {
    private static int count;

    /** The proxy classes of a loader form a list, since reflection must work with no JDK. */
    private final ProxyClass earlier;
    private final Class<?>[] interfaces;
    final Class<?> type;
    /** What the handler is told of each generated method: the first declaration with its name and parameters. */
    final Method[] methods;
    final Class<?>[] results;

    private ProxyClass(Namespace namespace, Class<?>[] interfaces) {
        this.interfaces = interfaces;
        earlier = (ProxyClass) namespace.latestProxy;
        String place = packageFor(namespace, interfaces);
        Declaration[] declared = distinct(candidates());
        for (Declaration method : declared) checkResults(method, declared);
        methods = new Method[declared.length];
        results = new Class<?>[declared.length];
        String[] signatures = new String[2 * declared.length];
        for (int i = 0; i < declared.length; i++) {
            methods[i] = new Method(declared[i]);
            results[i] = declared[i].type();
            signatures[2 * i] = declared[i].name;
            signatures[2 * i + 1] = declared[i].descriptor;
        }
        String prefix = place.isEmpty() ? "L" : "L" + place.replace('.', '/') + "/";
        type = namespace.defineProxy(prefix + "$Proxy." + nextNumber(), interfaces, signatures);
        Members.of(type).proxyClass = this;
    }

    private static synchronized int nextNumber() { return count++; }

    static ProxyClass of(Class<?> type) {
        return Classes.has(type, Classes.GENERATED) ? (ProxyClass) Members.of(type).proxyClass : null;
    }

    /** No lock is held while a class is defined, since that may run its loader. */
    static ProxyClass implementing(ClassLoader loader, Class<?>[] interfaces) {
        boolean isOfLibrary = loader == null || loader == ClassLoader.getPlatformClassLoader();
        Namespace namespace = isOfLibrary ? Namespace.PROGRAM : loader.namespace$();
        while (true) {
            Object latest;
            synchronized (namespace) {
                latest = namespace.latestProxy;
            }
            for (ProxyClass known = (ProxyClass) latest; known != null; known = known.earlier) {
                if (known.hasExactly(interfaces)) return known;
            }
            ProxyClass fresh = new ProxyClass(namespace, interfaces);
            synchronized (namespace) {
                if (namespace.latestProxy == latest) return (ProxyClass) (namespace.latestProxy = fresh);
            }
        }
    }

    private boolean hasExactly(Class<?>[] wanted) {
        int same = 0;
        while (same < Math.min(wanted.length, interfaces.length) && wanted[same] == interfaces[same]) same++;
        return same == wanted.length && same == interfaces.length;
    }

    /** Checks the interfaces, and gives the package of those that are not public. */
    private static String packageFor(Namespace namespace, Class<?>[] interfaces) {
        String place = null;
        for (int i = 0; i < interfaces.length; i++) {
            Class<?> type = interfaces[i];
            boolean isPublic = Classes.has(type, Classes.PUBLIC_TO_VM);
            if (!type.isInterface()) throw new IllegalArgumentException(type.getName() + " is not an interface");
            if (type.isSealed()) throw new IllegalArgumentException(type.getName() + " is a sealed interface");
            if (Classes.has(type, Classes.INTERNAL) || !isPublic && Access.isLibrary(type)) {
                throw new IllegalArgumentException(type.getName() + " is internal to the library");
            }
            for (int j = 0; j < i; j++) {
                if (interfaces[j] == type) throw new IllegalArgumentException("repeated interface: " + type.getName());
            }
            if (isPublic) continue;
            if (type.getClassLoader().namespace$() != namespace) {
                throw new IllegalArgumentException("non-public interface is not defined by the given loader");
            }
            if (place != null && !place.equals(type.getPackageName())) {
                throw new IllegalArgumentException("cannot have non-public interfaces in different packages");
            }
            place = type.getPackageName();
        }
        return place != null ? place : defaultPackage();
    }

    private static String defaultPackage() { return "jdk.proxy1"; }

    private Declaration[] candidates() {
        Declaration[] all = Members.of(Object.class).publicMethods();
        for (Class<?> type : interfaces) {
            Declaration[] more = Members.of(type).publicMethods();
            Declaration[] joined = new Declaration[all.length + more.length];
            System.arraycopy(all, 0, joined, 0, all.length);
            System.arraycopy(more, 0, joined, all.length, more.length);
            all = joined;
        }
        return all;
    }

    /** The first of each signature, among those methods that can be overridden. */
    private static Declaration[] distinct(Declaration[] candidates) {
        Declaration[] all = candidates.clone();
        int count = 0;
        for (Declaration method : all) {
            int at = 0;
            while (at < count && !haveOneSignature(all[at], method)) at++;
            if (at == count && !method.isStatic() && !Modifier.isFinal(method.modifiers)) all[count++] = method;
        }
        Declaration[] kept = new Declaration[count];
        System.arraycopy(all, 0, kept, 0, count);
        return kept;
    }

    /** Among methods that differ only in their results, one result must do for all, or no handler could serve them. */
    private static void checkResults(Declaration method, Declaration[] all) {
        String parameters = method.descriptor.substring(0, method.descriptor.indexOf(')') + 1);
        Class<?> result = method.type();
        StringBuilder rivals = new StringBuilder();
        for (Declaration other : all) {
            if (other == method || !other.name.equals(method.name) || !other.descriptor.startsWith(parameters)) continue;
            if (result.isPrimitive()) throw clash(method, result.getName() + " and others");
            // The narrower method is checked in its own turn, and so is one with a primitive result.
            if (result.isAssignableFrom(other.type()) || other.type().isPrimitive()) return;
            if (!other.type().isAssignableFrom(result)) rivals.append(", ").append(other.type());
        }
        if (!rivals.isEmpty()) throw clash(method, "[" + result + rivals + "]");
    }

    private static IllegalArgumentException clash(Declaration method, String results) {
        return new IllegalArgumentException("methods with same signature " + method.name + "("
                + Generics.names(method.parameters(), ",") + ") but incompatible return types: " + results);
    }

    private static boolean haveOneSignature(Declaration first, Declaration second) {
        return first.name.equals(second.name) && first.descriptor.equals(second.descriptor);
    }

    /** Whether every interface that has the method lets it throw this. */
    boolean declares(int method, Throwable thrown) {
        for (Declaration other : candidates()) {
            if (!haveOneSignature(other, methods[method].declaration)) continue;
            boolean isListed = false;
            for (Class<?> listed : other.metadata().classes("Throws")) isListed |= listed.isInstance(thrown);
            if (!isListed) return false;
        }
        return true;
    }
}
