package java.lang.invoke;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Primitives;

/** Makes method handles and variable handles. */
public final class MethodHandles {
    private MethodHandles() {}

    public static Lookup lookup() {
        Class<?> caller = Access.caller(0);
        if (caller == null) throw new IllegalCallerException("no caller frame");
        return Lookup.of(caller);
    }

    public static Lookup publicLookup() { return new Lookup(Object.class, Lookup.UNCONDITIONAL); }

    public static Lookup privateLookupIn(Class<?> target, Lookup caller) throws IllegalAccessException {
        if (target.isPrimitive() || target.isArray()) throw new IllegalArgumentException(target + " is not a class");
        if (!caller.hasFullPrivilegeAccess() || Access.isLibrary(target) && !Access.isLibrary(caller.owner)) {
            throw new IllegalAccessException(target + " is not open to " + caller);
        }
        return new Lookup(target, Lookup.ALL);
    }

    public static <T> T classData(Lookup caller, String name, Class<T> type) throws IllegalAccessException {
        return fit(dataOf(caller, name), type);
    }

    public static <T> T classDataAt(Lookup caller, String name, Class<T> type, int index)
            throws IllegalAccessException {
        List<?> data = (List<?>) dataOf(caller, name);
        return data == null ? null : fit(data.get(index), type);
    }

    private static Object dataOf(Lookup caller, String name) throws IllegalAccessException {
        if (!name.equals("_")) throw new IllegalArgumentException("name must be \"_\": " + name);
        if (!caller.has(Lookup.ORIGINAL)) throw new IllegalAccessException(caller + " does not have ORIGINAL access");
        return Members.of(caller.owner).classData;
    }

    @SuppressWarnings("unchecked")
    private static <T> T fit(Object value, Class<T> type) {
        return value == null ? null : (T) Conversions.fit(value, type);
    }

    public static <T extends Member> T reflectAs(Class<T> expected, MethodHandle target) {
        if (target.member == null) throw new IllegalArgumentException("not a direct method handle");
        return target.member.reflectAs(expected, null);
    }

    // Variable handles

    public static VarHandle arrayElementVarHandle(Class<?> arrayType) { return new Handles.Element(array(arrayType)); }

    public static VarHandle byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return new Handles.ByteArrayView(array(view).getComponentType(), size(view), isBigEndian(order));
    }

    public static VarHandle byteBufferViewVarHandle(Class<?> view, ByteOrder order) {
        return new Handles.BufferView(array(view).getComponentType(), size(view), isBigEndian(order));
    }

    private static Class<?> array(Class<?> type) {
        if (!type.isArray()) throw new IllegalArgumentException("not an array: " + type);
        return type;
    }

    private static int size(Class<?> view) {
        return switch (Primitives.kindOf(view.getComponentType())) {
            case 'C', 'S' -> 2;
            case 'I', 'F' -> 4;
            case 'J', 'D' -> 8;
            default -> throw new UnsupportedOperationException();
        };
    }

    private static boolean isBigEndian(ByteOrder order) {
        return Objects.requireNonNull(order) == ByteOrder.BIG_ENDIAN;
    }

    public static MethodHandle varHandleInvoker(VarHandle.AccessMode mode, MethodType type) {
        return AccessModes.invoker(mode, type, false);
    }

    public static MethodHandle varHandleExactInvoker(VarHandle.AccessMode mode, MethodType type) {
        return AccessModes.invoker(mode, type, true);
    }

    // Handles that call no other

    public static MethodHandle arrayConstructor(Class<?> arrayType) {
        Class<?> element = Combinators.elementOf(arrayType);
        return MethodHandle.of(MethodType.methodType(arrayType, int.class), arguments ->
                Array.newInstance(element, (int) (Integer) arguments[0]));
    }

    public static MethodHandle arrayLength(Class<?> arrayType) {
        return MethodHandle.of(MethodType.methodType(int.class, array(arrayType)), arguments ->
                Array.getLength(arguments[0]));
    }

    public static MethodHandle arrayElementGetter(Class<?> arrayType) {
        return arrayElementVarHandle(arrayType).toMethodHandle(VarHandle.AccessMode.GET);
    }

    public static MethodHandle arrayElementSetter(Class<?> arrayType) {
        return arrayElementVarHandle(arrayType).toMethodHandle(VarHandle.AccessMode.SET);
    }

    public static MethodHandle constant(Class<?> type, Object value) {
        if (type == void.class) throw new IllegalArgumentException("void type");
        Object fitted = Conversions.fit(value, type);
        return MethodHandle.of(MethodType.methodType(type), arguments -> fitted);
    }

    public static MethodHandle identity(Class<?> type) {
        return MethodHandle.of(MethodType.methodType(type, type), arguments -> arguments[0]);
    }

    public static MethodHandle zero(Class<?> type) { return empty(MethodType.methodType(type)); }

    public static MethodHandle empty(MethodType type) {
        Object zero = Conversions.zero(type.returnType());
        return MethodHandle.of(type, arguments -> zero);
    }

    public static MethodHandle throwException(Class<?> result, Class<? extends Throwable> thrown) {
        return MethodHandle.of(MethodType.methodType(result, thrown.asSubclass(Throwable.class)), arguments -> {
            throw (Throwable) arguments[0];
        });
    }

    // Combinators

    public static MethodHandle invoker(MethodType type) { return Combinators.invoker(type, false); }
    public static MethodHandle exactInvoker(MethodType type) { return Combinators.invoker(type, true); }

    public static MethodHandle spreadInvoker(MethodType type, int leading) {
        if (leading < 0 || leading > type.parameterCount()) {
            throw new IllegalArgumentException("bad argument count: " + leading);
        }
        return invoker(type).asSpreader(Object[].class, type.parameterCount() - leading);
    }

    public static MethodHandle explicitCastArguments(MethodHandle target, MethodType type) {
        if (target.type.parameterCount() != type.parameterCount()) {
            throw new WrongMethodTypeException("cannot explicitly cast " + target + " to " + type);
        }
        return Conversions.adapt(target, type, true);
    }

    public static MethodHandle permuteArguments(MethodHandle target, MethodType type, int... order) {
        return Combinators.permute(target, type, order.clone());
    }

    public static MethodHandle insertArguments(MethodHandle target, int position, Object... values) {
        return Combinators.insert(target, position, values);
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, List<Class<?>> types) {
        return Combinators.drop(target, position, List.copyOf(types));
    }

    public static MethodHandle dropArguments(MethodHandle target, int position, Class<?>... types) {
        return Combinators.drop(target, position, List.of(types));
    }

    public static MethodHandle dropArgumentsToMatch(MethodHandle target, int skipped, List<Class<?>> types,
            int position) {
        if (skipped < 0 || skipped > target.type.parameterCount() || position < 0 || position > types.size()) {
            throw new IllegalArgumentException("illegal position");
        }
        MethodHandle extended = Combinators.extend(target, skipped, List.copyOf(types.subList(position, types.size())),
                "argument lists");
        return dropArguments(extended, skipped, types.subList(0, position));
    }

    public static MethodHandle dropReturn(MethodHandle target) {
        return target.asType(target.type.changeReturnType(void.class));
    }

    public static MethodHandle filterArguments(MethodHandle target, int position, MethodHandle... filters) {
        if (position + filters.length > target.type.parameterCount()) {
            throw new IllegalArgumentException("too many filters");
        }
        // The outermost runs first.
        for (int i = filters.length - 1; i >= 0; i--) {
            if (filters[i] == null) continue;
            MethodType filter = filters[i].type;
            if (filter.parameterCount() != 1 || filter.returnType() != target.type.parameterType(position + i)) {
                throw Combinators.mismatch("target and filter types", target.type, filter);
            }
            target = collectArguments(target, position + i, filters[i]);
        }
        return target;
    }

    public static MethodHandle collectArguments(MethodHandle target, int position, MethodHandle filter) {
        return Combinators.combine(target, position, filter, false);
    }

    public static MethodHandle foldArguments(MethodHandle target, MethodHandle combiner) {
        return foldArguments(target, 0, combiner);
    }

    public static MethodHandle foldArguments(MethodHandle target, int position, MethodHandle combiner) {
        return Combinators.combine(target, position, combiner, true);
    }

    public static MethodHandle filterReturnValue(MethodHandle target, MethodHandle filter) {
        return Combinators.filterResult(target, filter);
    }

    public static MethodHandle guardWithTest(MethodHandle test, MethodHandle target, MethodHandle fallback) {
        return Combinators.guard(test, target, fallback);
    }

    public static MethodHandle catchException(MethodHandle target, Class<? extends Throwable> caught,
            MethodHandle handler) {
        return Combinators.catching(target, caught, handler);
    }

    public static MethodHandle tryFinally(MethodHandle target, MethodHandle cleanup) {
        return Combinators.tryFinally(target, cleanup);
    }

    public static MethodHandle tableSwitch(MethodHandle fallback, MethodHandle... cases) {
        return Combinators.tableSwitch(fallback, cases.clone());
    }

    public static MethodHandle loop(MethodHandle[]... clauses) { return Loops.general(clauses); }

    public static MethodHandle whileLoop(MethodHandle init, MethodHandle test, MethodHandle body) {
        return Loops.conditional(init, test, body, true);
    }

    public static MethodHandle doWhileLoop(MethodHandle init, MethodHandle body, MethodHandle test) {
        return Loops.conditional(init, test, body, false);
    }

    public static MethodHandle countedLoop(MethodHandle count, MethodHandle init, MethodHandle body) {
        return Loops.counted(zero(int.class), count, init, body);
    }

    public static MethodHandle countedLoop(MethodHandle start, MethodHandle end, MethodHandle init, MethodHandle body) {
        return Loops.counted(start, end, init, body);
    }

    public static MethodHandle iteratedLoop(MethodHandle iterator, MethodHandle init, MethodHandle body) {
        return Loops.iterated(iterator, init, body);
    }

    /** The access rights of one class, or some of them. */
    public static final class Lookup {
        public static final int PUBLIC = 1, PRIVATE = 2, PROTECTED = 4, PACKAGE = 8, MODULE = 16, UNCONDITIONAL = 32,
                ORIGINAL = 64;
        private static final int ALL = PUBLIC | PRIVATE | PROTECTED | PACKAGE | MODULE;

        public enum ClassOption { NESTMATE, STRONG }

        private final Class<?> owner;
        private final int modes;

        private Lookup(Class<?> owner, int modes) {
            this.owner = owner;
            this.modes = modes;
        }

        static Lookup of(Class<?> owner) { return new Lookup(owner, ALL | ORIGINAL); }

        private boolean has(int wanted) { return (modes & wanted) == wanted; }

        public Class<?> lookupClass() { return owner; }
        public Class<?> previousLookupClass() { return null; }
        public int lookupModes() { return modes; }
        public boolean hasFullPrivilegeAccess() { return has(PRIVATE | MODULE); }
        public boolean hasPrivateAccess() { return hasFullPrivilegeAccess(); }

        public Lookup in(Class<?> other) {
            if (other.isPrimitive() || other.isArray()) throw new IllegalArgumentException(other + " is not a class");
            if (other == owner) return this;
            int lost = ORIGINAL | PROTECTED | (other.isNestmateOf(owner) ? 0
                    : PRIVATE) | (Access.sharePackage(owner, other) ? 0 : PACKAGE)
                    | (other.getModule() == owner.getModule() ? 0 : MODULE);
            return new Lookup(other, allows(other, Modifier.PUBLIC) ? modes & ~lost : 0);
        }

        public Lookup dropLookupMode(int mode) {
            int lost = switch (mode) {
                case PUBLIC -> ALL;
                case MODULE -> MODULE | PACKAGE | PRIVATE;
                case PACKAGE -> PACKAGE | PRIVATE;
                case PRIVATE, PROTECTED, ORIGINAL, UNCONDITIONAL -> mode;
                default -> throw new IllegalArgumentException(mode + " is not a valid mode to drop");
            };
            return new Lookup(owner, modes & ~(lost | PROTECTED | ORIGINAL));
        }

        private boolean allows(Class<?> holder, int modifiers) {
            if (modes == 0) return false;
            if (Access.allows(null, holder, null, modifiers)) return true;
            boolean hasMode = Modifier.isPrivate(modifiers) ? has(PRIVATE)
                    : Access.sharePackage(owner, holder) ? has(PACKAGE) : Modifier.isPublic(modifiers) ? has(MODULE)
                            : has(PROTECTED);
            return hasMode && Access.allows(owner, holder, null, modifiers);
        }

        /**
         * Checks the access to a member that is named through a class, and gives the class that its receiver must have.
         */
        Class<?> admit(Class<?> named, Declaration member) throws IllegalAccessException {
            boolean isForSubclasses = Modifier.isProtected(member.modifiers)
                    && !Access.sharePackage(owner, member.holder);
            // A public member can be inherited from a class that is not public.
            Class<?> holder = Modifier.isPublic(member.modifiers) && !Classes.has(member.holder, Classes.INTERNAL)
                    ? accessClass(named) : member.holder;
            if (!allows(holder, member.modifiers) || isForSubclasses && member.isConstructor()) {
                String access = Modifier.isPrivate(member.modifiers) ? "private"
                        : Modifier.isProtected(member.modifiers) ? "protected" : "not accessible";
                throw new IllegalAccessException("member is " + access + ": " + member.holder.getName() + "."
                        + member.name + ", from " + this);
            }
            return isForSubclasses && !owner.isAssignableFrom(named) ? owner : named;
        }

        public <T> Class<T> accessClass(Class<T> type) throws IllegalAccessException {
            if (!allows(type, Modifier.PUBLIC)) {
                throw new IllegalAccessException("access violation: " + type + ", from " + this);
            }
            return type;
        }

        public Class<?> findClass(String name) throws ClassNotFoundException, IllegalAccessException {
            return accessClass(Class.forName(name, false, owner.getClassLoader()));
        }

        public <T> Class<T> ensureInitialized(Class<T> type) throws IllegalAccessException {
            if (type.isPrimitive() || type.isArray()) throw new IllegalArgumentException(type + " is not a class");
            Classes.initialize(accessClass(type));
            return type;
        }

        // Classes

        public Class<?> defineClass(byte[] bytes) throws IllegalAccessException {
            if (!has(PACKAGE)) throw new IllegalAccessException("Lookup does not have PACKAGE access");
            return Classes.defineBeside(owner, Objects.requireNonNull(bytes), false, false);
        }

        public Lookup defineHiddenClass(byte[] bytes, boolean initializes, ClassOption... options)
                throws IllegalAccessException {
            return defineHidden(bytes, null, initializes, options);
        }

        public Lookup defineHiddenClassWithClassData(byte[] bytes, Object data, boolean initializes,
                ClassOption... options)
                throws IllegalAccessException {
            return defineHidden(bytes, Objects.requireNonNull(data), initializes, options);
        }

        private Lookup defineHidden(byte[] bytes, Object data, boolean initializes, ClassOption[] options)
                throws IllegalAccessException {
            if (!hasFullPrivilegeAccess()) {
                throw new IllegalAccessException(this + " does not have full privilege access");
            }
            Class<?> hidden = Classes.defineBeside(owner, Objects.requireNonNull(bytes), true,
                    List.of(options).contains(ClassOption.NESTMATE));
            Members.of(hidden).classData = data;
            if (initializes) Classes.initialize(hidden);
            return of(hidden);
        }

        // Variable handles

        public VarHandle findVarHandle(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException,
                IllegalAccessException {
            return variable(holder, Linking.findField(holder, name, type, false));
        }

        public VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException,
                IllegalAccessException {
            return variable(holder, Linking.findField(holder, name, type, true));
        }

        public VarHandle unreflectVarHandle(Field field) throws IllegalAccessException {
            return variable(field.getDeclaringClass(), field.declaration$());
        }

        private VarHandle variable(Class<?> holder, Declaration field) throws IllegalAccessException {
            Class<?> receiver = admit(holder, field);
            return field.isStatic() ? new Handles.StaticField(field) : new Handles.InstanceField(receiver, field);
        }

        // Method handles

        public MethodHandle findStatic(Class<?> holder, String name, MethodType type) throws NoSuchMethodException,
                IllegalAccessException {
            return Linking.method(this, MethodHandleInfo.REF_invokeStatic, holder, name, type);
        }

        public MethodHandle findVirtual(Class<?> holder, String name, MethodType type) throws NoSuchMethodException,
                IllegalAccessException {
            return Linking.method(this, MethodHandleInfo.REF_invokeVirtual, holder, name, type);
        }

        public MethodHandle findConstructor(Class<?> holder, MethodType type) throws NoSuchMethodException,
                IllegalAccessException {
            return Linking.method(this, MethodHandleInfo.REF_newInvokeSpecial, holder, "<init>", type);
        }

        public MethodHandle findSpecial(Class<?> holder, String name, MethodType type, Class<?> caller)
                throws NoSuchMethodException, IllegalAccessException {
            return Linking.method(forSpecial(holder, caller), MethodHandleInfo.REF_invokeSpecial, holder, name, type);
        }

        private Lookup forSpecial(Class<?> holder, Class<?> caller) throws IllegalAccessException {
            if (has(PRIVATE) && caller == owner) return this;
            if (has(PRIVATE) && holder.isInterface() && holder.isAssignableFrom(caller) && !Access.isLibrary(caller)) {
                return in(caller);
            }
            throw new IllegalAccessException("no private access for invokespecial: " + caller + ", from " + this);
        }

        public MethodHandle bind(Object receiver, String name, MethodType type) throws NoSuchMethodException,
                IllegalAccessException {
            MethodHandle method = findVirtual(receiver.getClass(), name, type);
            if (!method.type.parameterType(0).isInstance(receiver)) {
                throw new IllegalAccessException("member is protected: " + name);
            }
            return method.bindTo(receiver).withVarargs(method.isVarargsCollector());
        }

        public MethodHandle findGetter(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException,
                IllegalAccessException {
            return Linking.field(this, MethodHandleInfo.REF_getField, holder, name, type);
        }

        public MethodHandle findSetter(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException,
                IllegalAccessException {
            return Linking.field(this, MethodHandleInfo.REF_putField, holder, name, type);
        }

        public MethodHandle findStaticGetter(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException,
                IllegalAccessException {
            return Linking.field(this, MethodHandleInfo.REF_getStatic, holder, name, type);
        }

        public MethodHandle findStaticSetter(Class<?> holder, String name, Class<?> type) throws NoSuchFieldException,
                IllegalAccessException {
            return Linking.field(this, MethodHandleInfo.REF_putStatic, holder, name, type);
        }

        public MethodHandle unreflect(Method method)
                throws IllegalAccessException { return Linking.ofExecutable(this, method); }
        public MethodHandle unreflectConstructor(Constructor<?> constructor)
                throws IllegalAccessException { return Linking.ofExecutable(this, constructor); }
        public MethodHandle unreflectGetter(Field field)
                throws IllegalAccessException { return Linking.ofField(this, field.getDeclaringClass(), field, false); }
        public MethodHandle unreflectSetter(Field field)
                throws IllegalAccessException { return Linking.ofField(this, field.getDeclaringClass(), field, true); }

        public MethodHandle unreflectSpecial(Method method, Class<?> caller) throws IllegalAccessException {
            return Linking.special(forSpecial(method.getDeclaringClass(), caller), method.getDeclaringClass(),
                    method.declaration$());
        }

        public MethodHandleInfo revealDirect(MethodHandle target) {
            if (target.member == null) throw new IllegalArgumentException("not a direct method handle");
            Declaration member = target.member.declaration;
            try {
                admit(member.isStatic() || member.isConstructor() ? member.holder : target.type.parameterType(0),
                        member);
            } catch (IllegalAccessException closed) {
                throw new IllegalArgumentException(closed);
            }
            return target.member;
        }

        @Override
        public String toString() {
            String rights = has(ORIGINAL) ? "" : has(ALL) ? "/allaccess" : has(PRIVATE) ? "/private" : has(PACKAGE)
                    ? "/package"
                    : has(MODULE) ? "/module" : has(PUBLIC) ? "/public" : has(UNCONDITIONAL) ? "/publicLookup"
                            : "/noaccess";
            return owner.getName() + rights;
        }
    }
}
