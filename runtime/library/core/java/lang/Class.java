package java.lang;

import java.io.InputStream;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.constant.ClassDesc;
import java.lang.constant.Constable;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.TypeDescriptor;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import jdk.internal.core.Modules;
import jdk.internal.core.Refusal;
import jdk.internal.core.reflect.Access;
import jdk.internal.core.reflect.Annotations;
import jdk.internal.core.reflect.Classes;
import jdk.internal.core.reflect.Declaration;
import jdk.internal.core.reflect.Generics;
import jdk.internal.core.reflect.Members;
import jdk.internal.core.reflect.Metadata;
import jdk.internal.core.reflect.Namespace;
import jdk.internal.misc.Raw;
import jdk.internal.vm.annotation.Stable;
import sun.reflect.annotation.TypeAnnotationParser;

/** A class, an interface, an array type or a primitive type. The VM makes these, and runs no constructor. */
public final class Class<T>
        implements Serializable, GenericDeclaration, Type, AnnotatedElement, TypeDescriptor.OfField<Class<?>>, Constable {
    private static final int SYNTHETIC = 0x1000;
    private static final int ANNOTATION = 0x2000;
    private static final int ENUM = 0x4000;

    /** The VM's number for the class. */
    @Stable private int id;
    /** Null unless the program has made the loader. The VM sets it. */
    @Stable private ClassLoader loader;

    // Cached answers of the VM. A race on them is harmless: a thread that sees no value asks again.
    @Stable private transient int traits;
    @Stable private transient int subtypeTest;
    private transient Module module;
    private transient String name;
    private transient String descriptor;
    private transient Class<?> superclass;
    @Stable private transient Class<?> component;
    private transient Class<?> array;
    private transient volatile T[] enumConstants;
    private transient volatile Members members;

    /** The JDK's {@link ClassValue} keeps its values here. */
    transient ClassValue.ClassValueMap classValueMap;

    // What its loader has recorded.
    transient ProtectionDomain domain;
    transient Object[] signers;
    /** It is a class of loaders that has registered as parallel capable. */
    transient boolean loadsInParallel;

    private Class() {}

    static native <T> Class<T> getPrimitiveClass(String name);

    public static Class<?> forPrimitiveName(String name) { return getPrimitiveClass(Objects.requireNonNull(name)); }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        Class<?> caller = Access.caller(0);
        return initialized$(caller == null ? Namespace.PROGRAM.named(name) : Classes.named(caller, name), name);
    }

    public static Class<?> forName(String name, boolean initialize, ClassLoader loader) throws ClassNotFoundException {
        Class<?> found = loader != null ? loader.namespace$().named(name)
                : Access.isLibrary(Access.caller(0)) ? Namespace.LIBRARY.named(name) : Namespace.shared(name);
        return initialize || found == null ? initialized$(found, name) : found;
    }

    public static Class<?> forName(Module module, String name) {
        Class<?> found = (module.isNamed() ? Namespace.LIBRARY : module.getClassLoader().namespace$()).named(name);
        return found != null && module.equals(found.getModule()) ? found : null;
    }

    /** The VM verifies a method at its first call. {@code forName} verifies the whole class at once, as ART does. */
    private static Class<?> initialized$(Class<?> found, String name) throws ClassNotFoundException {
        if (found == null) throw new ClassNotFoundException(name);
        try {
            Classes.link(found);
        } catch (NoClassDefFoundError missing) {
            throw new ClassNotFoundException(name, missing);
        }
        Classes.initialize(found);
        return found;
    }

    /** The bits that {@link Classes} names. */
    public int traits$() {
        int known = traits;
        return known != 0 ? known : (traits = Classes.traits(this));
    }

    public Members members$() {
        Members known = members;
        return known != null ? known : keep(new Members(this));
    }

    /** Members are compared by identity, so the first thread's stay. */
    private Members keep(Members fresh) {
        synchronized (Members.class) {
            return members != null ? members : (members = fresh);
        }
    }

    private boolean has(int trait) { return (traits$() & trait) != 0; }

    public int getModifiers() { return traits$() & Classes.MODIFIERS; }

    public Set<AccessFlag> accessFlags() {
        if (has(Classes.NESTED) || isArray()) return AccessFlag.maskToAccessFlags(getModifiers(), AccessFlag.Location.INNER_CLASS);
        // Compilers set this flag on every class, and DEX does not keep it.
        int implied = isInterface() || isPrimitive() ? 0 : AccessFlag.SUPER.mask();
        return AccessFlag.maskToAccessFlags(getModifiers() | implied, AccessFlag.Location.CLASS);
    }

    public boolean isInterface() { return has(Modifier.INTERFACE); }

    @Override
    public boolean isArray() { return has(Classes.ARRAY); }

    @Override
    public boolean isPrimitive() { return has(Classes.PRIMITIVE); }

    public boolean isAnnotation() { return has(ANNOTATION); }

    public boolean isSynthetic() { return has(SYNTHETIC); }

    public boolean isHidden() { return has(Classes.HIDDEN); }

    public boolean isEnum() { return has(ENUM) && getSuperclass() == Enum.class; }

    public boolean isRecord() { return getSuperclass() == Record.class && metadata().system("Record") != null; }

    public boolean isSealed() { return metadata().system("PermittedSubclasses") != null; }

    public Class<?>[] getPermittedSubclasses() { return isSealed() ? metadata().classes("PermittedSubclasses") : null; }

    public boolean isInstance(Object object) { return object != null && isAssignableFrom(object.getClass()); }

    /** Reads the VM's record of the other class, as compiled code does. */
    public boolean isAssignableFrom(Class<?> other) {
        if (other == this) return true;
        int test = subtypeTest;
        if (test == 0) subtypeTest = test = Classes.subtypeTest(this);
        int answer = Raw.getInt(null, other.id + Math.abs(test));
        if (answer == id) return true;
        // The VM is asked about an incomplete class too, so that it notes the gap.
        boolean isOpen = test < 0 && answer != (id | 1) || (other.traits$() & Classes.INCOMPLETE) != 0;
        return isOpen && Classes.isSubtype(other, this);
    }

    @SuppressWarnings("unchecked")
    public T cast(Object object) {
        if (object != null && !isInstance(object)) throw cannotCast(object);
        return (T) object;
    }

    private ClassCastException cannotCast(Object object) {
        return new ClassCastException("Cannot cast " + object.getClass().getName() + " to " + getName());
    }

    @SuppressWarnings("unchecked")
    public <U> Class<? extends U> asSubclass(Class<U> supertype) {
        if (!supertype.isAssignableFrom(this)) throw new ClassCastException(toString());
        return (Class<? extends U>) this;
    }

    @SuppressWarnings("unchecked")
    public Class<? super T> getSuperclass() {
        return (Class<? super T>) (superclass != null ? superclass : (superclass = Classes.superclass(this)));
    }

    public Class<?>[] getInterfaces() { return Classes.interfaces(this); }

    public Class<?> getComponentType() {
        Class<?> known = component;
        return known != null || !isArray() ? known : (component = Classes.component(this));
    }

    @Override
    public Class<?> componentType() { return getComponentType(); }

    @Override
    public Class<?> arrayType() {
        Class<?> known = array != null ? array : (array = Classes.arrayOf(this));
        if (known == null) throw new UnsupportedOperationException("there is no array of " + getTypeName());
        return known;
    }

    public String getName() { return name != null ? name : (name = Classes.name(this)); }

    @Override
    public String descriptorString() {
        if (descriptor != null) return descriptor;
        // The VM's own name for a proxy class has a mark in it.
        boolean isProxy = has(Classes.GENERATED) && !isHidden();
        return descriptor = isProxy ? "L" + getName().replace('.', '/') + ";" : Classes.descriptor(this);
    }

    @Override
    public String getTypeName() { return isArray() ? getComponentType().getTypeName() + "[]" : getName(); }

    public String getSimpleName() {
        if (isArray()) return getComponentType().getSimpleName() + "[]";
        if (!has(Classes.NESTED)) return getName().substring(getName().lastIndexOf('.') + 1);
        return isAnonymousClass() ? "" : Classes.nesting(this)[0];
    }

    public String getCanonicalName() {
        if (!isArray() && !isMemberClass()) return has(Classes.NESTED) || isHidden() ? null : getName();
        String base = (isArray() ? getComponentType() : getEnclosingClass()).getCanonicalName();
        return base == null ? null : base + (isArray() ? "[]" : "." + getSimpleName());
    }

    public String getPackageName() {
        if (isArray()) return getComponentType().getPackageName();
        return isPrimitive() ? "java.lang" : getName().substring(0, Math.max(0, getName().lastIndexOf('.'))).intern();
    }

    public Package getPackage() {
        return isArray() || isPrimitive() ? null : ClassLoader.orPlatform(definer()).packages.of(this);
    }

    public Module getModule() {
        if (module != null) return module;
        if (isArray()) return module = getComponentType().getModule();
        if (!has(Classes.LIBRARY)) return module = definer().getUnnamedModule();
        return module = has(Classes.BUILT_IN) ? Module.BASE : Module.named(Modules.of(getName().replace('.', '/')));
    }

    public ClassLoader getClassLoader() { return definer(); }

    /** Null for a class of the library, on every platform. */
    ClassLoader definer() {
        return loader != null || has(Classes.LIBRARY) ? loader : ClassLoader.getSystemClassLoader();
    }

    /** Whether the program has made its loader, so that it can be unloaded. */
    public boolean isUnloadable$() { return loader != null; }

    public boolean isAnonymousClass() { return has(Classes.NESTED) && Classes.nesting(this)[0] == null; }

    public boolean isLocalClass() { return has(Classes.NESTED) && !isAnonymousClass() && !isMemberClass(); }

    public boolean isMemberClass() {
        if (!has(Classes.NESTED)) return false;
        // A member class is named Outer$Inner. A local class in an initializer has no method either, but is Outer$1Inner.
        String[] nesting = Classes.nesting(this);
        if (nesting[0] == null || nesting[1] == null || nesting[2] != null) return false;
        String outer = nesting[1].substring(0, nesting[1].length() - 1) + "$";
        return !descriptorString().startsWith(outer) || !Character.isDigit(descriptorString().charAt(outer.length()));
    }

    public Class<?> getEnclosingClass() {
        String enclosing = Classes.nesting(this)[1];
        return enclosing == null ? null : Classes.load(this, enclosing);
    }

    public Class<?> getDeclaringClass() { return isMemberClass() ? getEnclosingClass() : null; }

    public Method getEnclosingMethod() {
        Declaration found = enclosingMember(false);
        return found == null ? null : new Method(found);
    }

    public Constructor<?> getEnclosingConstructor() {
        Declaration found = enclosingMember(true);
        return found == null ? null : new Constructor<>(found);
    }

    private Declaration enclosingMember(boolean isConstructor) {
        String[] nesting = Classes.nesting(this);
        if (nesting[2] == null) return null;
        Members outer = Members.of(getEnclosingClass());
        return Members.find(isConstructor ? outer.constructors : outer.methods, nesting[2], nesting[3]);
    }

    public Class<?>[] getDeclaredClasses() { return Classes.loadAll(this, Classes.related(this, true)); }

    public Class<?>[] getClasses() {
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> type = this; type != null; type = type.getSuperclass()) {
            for (Class<?> member : type.getDeclaredClasses()) {
                if (Modifier.isPublic(member.getModifiers())) found.add(member);
            }
        }
        return found.toArray(new Class<?>[0]);
    }

    public Class<?> getNestHost() { return Classes.nestHost(this); }

    public boolean isNestmateOf(Class<?> other) { return getNestHost() == other.getNestHost(); }

    public Class<?>[] getNestMembers() {
        Class<?>[] others = Classes.loadAll(this, Classes.related(getNestHost(), false));
        Class<?>[] all = new Class<?>[others.length + 1];
        all[0] = getNestHost();
        System.arraycopy(others, 0, all, 1, others.length);
        return all;
    }

    private Metadata metadata() { return Members.of(this).metadata; }

    public Field[] getDeclaredFields() { return fields(Members.of(this).fields); }

    public Field[] getFields() { return fields(Members.onlyPublic(Members.of(this).allFields())); }

    public Field getDeclaredField(String name) throws NoSuchFieldException { return field(Members.of(this).fields, name); }

    public Field getField(String name) throws NoSuchFieldException {
        return field(Members.onlyPublic(Members.of(this).allFields()), name);
    }

    private static Field[] fields(Declaration[] declared) {
        Field[] fields = new Field[declared.length];
        for (int i = 0; i < fields.length; i++) fields[i] = new Field(declared[i]);
        return fields;
    }

    private Field field(Declaration[] among, String name) throws NoSuchFieldException {
        Declaration found = Members.find(among, Objects.requireNonNull(name), "");
        if (found != null) return new Field(found);
        noteIfLacking(name);
        throw new NoSuchFieldException(name);
    }

    /** The library probes for optional members, as serialization does, and is right whatever it finds. */
    private void noteIfLacking(String member) {
        if (Access.isLibrary(Access.caller(0))) return;
        if (Classes.lacks(this, member)) Refusal.note("the member " + getName() + "." + member);
    }

    public Method[] getDeclaredMethods() { return methods(Members.of(this).methods); }

    public Method[] getMethods() { return methods(Members.of(this).publicMethods()); }

    public Method getDeclaredMethod(String name, Class<?>... parameters) throws NoSuchMethodException {
        return new Method(executable(Members.of(this).methods, name, parameters));
    }

    public Method getMethod(String name, Class<?>... parameters) throws NoSuchMethodException {
        return new Method(executable(Members.of(this).publicMethods(), name, parameters));
    }

    private static Method[] methods(Declaration[] declared) {
        Method[] methods = new Method[declared.length];
        for (int i = 0; i < methods.length; i++) methods[i] = new Method(declared[i]);
        return methods;
    }

    public Constructor<?>[] getDeclaredConstructors() { return constructors(Members.of(this).constructors); }

    public Constructor<?>[] getConstructors() { return constructors(Members.onlyPublic(Members.of(this).constructors)); }

    public Constructor<T> getDeclaredConstructor(Class<?>... parameters) throws NoSuchMethodException {
        return new Constructor<>(executable(Members.of(this).constructors, "<init>", parameters));
    }

    public Constructor<T> getConstructor(Class<?>... parameters) throws NoSuchMethodException {
        return new Constructor<>(executable(Members.onlyPublic(Members.of(this).constructors), "<init>", parameters));
    }

    private static Constructor<?>[] constructors(Declaration[] declared) {
        Constructor<?>[] constructors = new Constructor<?>[declared.length];
        for (int i = 0; i < constructors.length; i++) constructors[i] = new Constructor<>(declared[i]);
        return constructors;
    }

    private Declaration executable(Declaration[] among, String name, Class<?>[] parameters) throws NoSuchMethodException {
        Declaration found = Members.find(among, Objects.requireNonNull(name), parameters);
        if (found != null) return found;
        noteIfLacking(name);
        StringBuilder text = new StringBuilder(getName()).append('.').append(name).append('(');
        for (int i = 0; parameters != null && i < parameters.length; i++) {
            text.append(i == 0 ? "" : ",").append(parameters[i] == null ? null : parameters[i].getName());
        }
        throw new NoSuchMethodException(text.append(')').toString());
    }

    public T newInstance() throws InstantiationException, IllegalAccessException {
        try {
            return getDeclaredConstructor().newInstance();
        } catch (NoSuchMethodException missing) {
            throw (InstantiationException) new InstantiationException(getName()).initCause(missing);
        } catch (InvocationTargetException failure) {
            throw Class.<Error>undeclared(failure.getCause());
        }
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> E undeclared(Throwable thrown) throws E { throw (E) thrown; }

    public RecordComponent[] getRecordComponents() {
        if (!isRecord()) return null;
        Object names = Metadata.element(metadata().system("Record"), "componentNames");
        RecordComponent[] components = new RecordComponent[Metadata.items(names).length];
        for (int i = 0; i < components.length; i++) components[i] = new RecordComponent(Members.of(this), i);
        return components;
    }

    public T[] getEnumConstants() {
        T[] shared = getEnumConstantsShared();
        return shared == null ? null : shared.clone();
    }

    @SuppressWarnings("unchecked")
    T[] getEnumConstantsShared() {
        if (enumConstants == null && isEnum()) {
            Declaration values = Members.find(Members.of(this).methods, "values", "()[");
            try {
                if (values != null && values.isStatic()) enumConstants = (T[]) values.invoke(null, null, false);
            } catch (InvocationTargetException failure) {
                return null;
            }
        }
        return enumConstants;
    }

    @Override
    @SuppressWarnings("unchecked")
    public TypeVariable<Class<T>>[] getTypeParameters() {
        TypeVariable<?>[] variables = isGeneric() ? Generics.of(this).getTypeParameters() : new TypeVariable<?>[0];
        return (TypeVariable<Class<T>>[]) variables;
    }

    public Type getGenericSuperclass() {
        return isGeneric() && !isInterface() ? Generics.of(this).getSuperclass() : getSuperclass();
    }

    public Type[] getGenericInterfaces() { return isGeneric() ? Generics.of(this).getSuperInterfaces() : getInterfaces(); }

    private boolean isGeneric() { return Generics.of(this) != null; }

    @Override
    public Annotation[] getDeclaredAnnotations() { return metadata().annotations().clone(); }

    @Override
    public Annotation[] getAnnotations() {
        Annotation[] above = getSuperclass() == null ? new Annotation[0] : getSuperclass().getAnnotations();
        return above.length == 0 ? getDeclaredAnnotations() : Annotations.withInherited(above, metadata().annotations());
    }

    @Override
    public <A extends Annotation> A getAnnotation(Class<A> type) {
        A own = getDeclaredAnnotation(type);
        if (own != null || getSuperclass() == null) return own;
        A above = getSuperclass().getAnnotation(type);
        return above != null && Annotations.isInherited(type) ? above : null;
    }

    public AnnotatedType getAnnotatedSuperclass() {
        return getSuperclass() == null ? null : TypeAnnotationParser.buildAnnotatedSuperclass(null, null, this);
    }

    public AnnotatedType[] getAnnotatedInterfaces() {
        return TypeAnnotationParser.buildAnnotatedInterfaces(null, null, this);
    }

    public InputStream getResourceAsStream(String name) {
        String path = resourcePath(name);
        InputStream own = has(Classes.LIBRARY) ? Modules.open(getModule().getName(), path) : null;
        return own != null ? own : ClassLoader.orSystem(definer()).getResourceAsStream(path);
    }

    public URL getResource(String name) {
        String path = resourcePath(name);
        URL own = has(Classes.LIBRARY) ? Modules.locate(getModule().getName(), path) : null;
        return own != null ? own : ClassLoader.orSystem(definer()).getResource(path);
    }

    private String resourcePath(String name) {
        if (name.startsWith("/")) return name.substring(1);
        return getPackageName().isEmpty() ? name : getPackageName().replace('.', '/') + "/" + name;
    }

    public boolean desiredAssertionStatus() {
        return !has(Classes.LIBRARY) && definer().assertions.areOnIn(getName());
    }

    public Object[] getSigners() { return signers == null ? null : signers.clone(); }

    public ProtectionDomain getProtectionDomain() {
        if (isArray()) return getComponentType().getProtectionDomain();
        if (domain == null) domain = isHidden() && getNestHost() != this ? getNestHost().getProtectionDomain() : Origins.domainOf(this);
        return domain;
    }

    @Override
    public Optional<ClassDesc> describeConstable() {
        // JDK 25's descriptions of primitive types fail to initialize unless this class goes first.
        Classes.initialize(ConstantDescs.class);
        return isHidden() ? Optional.empty() : Optional.of(ClassDesc.ofDescriptor(descriptorString()));
    }

    @Override
    public String toString() { return (isInterface() ? "interface " : isPrimitive() ? "" : "class ") + getName(); }

    public String toGenericString() {
        if (isPrimitive()) return getName();
        Class<?> element = this;
        String brackets = "";
        for (; element.isArray(); element = element.getComponentType()) brackets += "[]";
        String declared = element.getName() + Generics.describe(element.getTypeParameters()) + brackets;
        if (isArray()) return declared;
        String modifiers = Modifier.toString(getModifiers() & Modifier.classModifiers());
        String kind = isInterface() ? "interface " : isEnum() ? "enum " : isRecord() ? "record " : "class ";
        return modifiers + (modifiers.isEmpty() ? "" : " ") + sealing() + (isAnnotation() ? "@" : "") + kind + declared;
    }

    private String sealing() {
        if (isSealed()) return "sealed ";
        boolean isBelowSealed = getSuperclass() != null && getSuperclass().isSealed();
        for (Class<?> supertype : getInterfaces()) isBelowSealed |= supertype.isSealed();
        return isBelowSealed && !has(Modifier.FINAL) ? "non-sealed " : "";
    }
}
