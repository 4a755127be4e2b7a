package java.lang.invoke;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Metadata;
import jdk.internal.vm.annotation.Stable;

/**
 * One instruction that is linked as the program runs: a call of a method handle, a constant handle or type, a dynamic
 * constant, or a call site with a bootstrap method of the program's. The VM generates a class that holds it in a static
 * field, whose annotation says what it links to.
 */
public final class Site {
    private final Class<?> holder;
    private final int index;
    @Stable private MethodType type;
    @Stable private CallSite linked;
    /** Null for a call site whose target can change. */
    @Stable private MethodHandle.Body constantTarget;
    @Stable private Outcome outcome;

    /** What linking has given or thrown. The first one stays. */
    private record Outcome(Object value, Error failure) {
        Object get() {
            if (failure != null) throw failure;
            return value;
        }
    }

    public Site(int index) {
        holder = findHolder();
        if (holder == null) throw new IllegalCallerException("only the VM makes sites");
        this.index = index;
    }

    private static native Class<?> findHolder();

    static MethodHandle exactly(MethodHandle handle, MethodType type) {
        if (handle.type != type) {
            throw new WrongMethodTypeException("handle's method type " + handle.type + " but found " + type);
        }
        return handle;
    }

    public Object invokeExact$(MethodHandle handle, Object[] arguments) throws Throwable {
        return exactly(handle, type$()).body.call$(arguments);
    }

    public Object invoke$(MethodHandle handle, Object[] arguments) throws Throwable {
        return handle.asType(type$()).body.call$(arguments);
    }

    private MethodType type$() {
        MethodType known = type;
        return known != null ? known : (type = (MethodType) value$());
    }

    public Object call$(Object[] arguments) throws Throwable {
        MethodHandle.Body fixed = constantTarget;
        if (fixed != null) return fixed.call$(arguments);
        CallSite site = linked;
        if (site == null) {
            linked = site = (CallSite) value$();
            if (site instanceof ConstantCallSite) constantTarget = site.getTarget().body;
        }
        return site.target.body.call$(arguments);
    }

    public Object value$() {
        Outcome known = outcome;
        return (known != null ? known : link$()).get();
    }

    private Outcome link$() {
        Object target = Metadata.element(Members.of(holder).fields[index].metadata().system("Site"), "value");
        Outcome fresh = attempt$(Classes.host(holder), target);
        synchronized (this) {
            Outcome first = outcome;
            return first != null ? first : (outcome = fresh);
        }
    }

    private static Outcome attempt$(Class<?> host, Object encoded) {
        Object[] parts = (Object[]) encoded;
        int constant = parts[0].equals("d") ? ((int[]) parts[3])[0] : -1;
        Outcome fresh = constant < 0 ? null : constantsOf(host).get(constant);
        if (fresh != null) return fresh;
        try {
            fresh = new Outcome(resolve$(host, parts, constant >= 0), null);
        } catch (LinkageError failure) {
            fresh = new Outcome(null, failure);
        }
        Outcome first = constant < 0 ? null : constantsOf(host).putIfAbsent(constant, fresh);
        return first != null ? first : fresh;
    }

    /** A dynamic constant is worked out once for its class, however many instructions name it. */
    @SuppressWarnings("unchecked")
    private static synchronized Map<Integer, Outcome> constantsOf(Class<?> host) {
        Members members = Members.of(host);
        if (members.dynamicConstants == null) members.dynamicConstants = new ConcurrentHashMap<>();
        return (Map<Integer, Outcome>) members.dynamicConstants;
    }

    private static MethodType typeIn(Class<?> host, String descriptor) {
        return MethodType.methodType(Classes.load(host, Classes.result(descriptor)),
                Classes.parameters(host, descriptor));
    }

    private static Object resolve$(Class<?> host, Object[] parts, boolean isConstant) {
        String descriptor = (String) parts[1];
        return switch ((String) parts[0]) {
            case "c" -> Classes.load(host, descriptor);
            case "t" -> typeIn(host, descriptor);
            case "h" -> handle$(host, ((int[]) parts[4])[0], Classes.load(host, descriptor), (String) parts[2],
                    (String) parts[3]);
            case "d" -> bootstrap$(host, parts, isConstant);
            default -> throw new BootstrapMethodError("a bootstrap argument is no constant");
        };
    }

    private static MethodHandle handle$(Class<?> host, int kind, Class<?> holder, String name, String descriptor) {
        MethodHandles.Lookup lookup = MethodHandles.Lookup.of(host);
        try {
            if (kind <= MethodHandleInfo.REF_putStatic) {
                return Linking.field(lookup, kind, holder, name, Classes.load(host, descriptor));
            }
            return Linking.method(lookup, kind, holder, name, typeIn(host, descriptor));
        } catch (ReflectiveOperationException cause) {
            String message = cause.getMessage();
            Error error = cause instanceof NoSuchMethodException ? new NoSuchMethodError(message)
                    : cause instanceof NoSuchFieldException ? new NoSuchFieldError(message)
                            : new IllegalAccessError(message);
            throw (Error) error.initCause(cause);
        }
    }

    private static Object bootstrap$(Class<?> host, Object[] parts, boolean isConstant) {
        MethodHandle method = (MethodHandle) attempt$(host, parts[4]).get();
        MethodType type = typeIn(host, (String) parts[1]);
        List<Object> arguments = new ArrayList<>(
                List.of(MethodHandles.Lookup.of(host), parts[2], isConstant ? type.returnType() : type));
        for (int i = 5; i < parts.length; i++) {
            Object part = parts[i];
            arguments.add(part instanceof Object[] ? attempt$(host, part).get() : part == null || part instanceof String
                    ? part : Array.get(part, 0));
        }
        try {
            Object result = method.invokeWithArguments(arguments);
            if (isConstant) return Conversions.fit(result, type.returnType());
            if (!(result instanceof CallSite site)) {
                throw new ClassCastException("CallSite bootstrap method failed to produce an instance of CallSite");
            }
            exactly(site.getTarget(), type);
            return site;
        } catch (Error error) {
            throw error;
        } catch (Throwable cause) {
            throw new BootstrapMethodError("bootstrap method initialization exception", cause);
        }
    }
}
