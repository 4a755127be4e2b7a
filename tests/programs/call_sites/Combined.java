import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Method handles: direct ones, their conversions, the combinators, and call sites. */
public class Combined {
    static final Lookup LOOKUP = lookup();
    static final MethodHandle ADD = find("add", int.class, int.class, int.class);
    static int counter;
    private long amount = 5;

    interface Step { Object get() throws Throwable; }
    static class Base { String name() { return "base"; } }
    static class Derived extends Base {
        @Override String name() { return "derived"; }
        static Lookup own() { return lookup(); }
    }

    static int add(int a, int b) { return a + b; }
    static boolean small(int a) { return a < 10; }
    static String join(String first, Object... rest) { return first + Arrays.toString(rest); }
    static String cleanUp(Throwable thrown, String result) { return result + "!"; }
    static int recover(ArithmeticException thrown, int a) { return -a; }
    static int divide(int a, int b) { return a / b; }
    static String gather(String text, String item) { return text + item; }

    static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return LOOKUP.findStatic(Combined.class, name, methodType(result, parameters));
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static void show(String what, Step step) {
        try {
            System.out.println(what + ": " + step.get());
        } catch (Throwable thrown) {
            System.out.println(what + ": " + thrown.getClass().getName());
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += (int) ADD.invokeExact(i, 1) + (long) ADD.invoke((short) i, 'a');
        System.out.println(sum + " " + ADD);
        MethodHandle small = find("small", boolean.class, int.class), increment = insertArguments(ADD, 1, 1);
        MethodHandle join = find("join", String.class, String.class, Object[].class);

        show("inexact", () -> (long) ADD.invokeExact(1, 2));
        show("inconvertible", () -> ADD.invoke(1L, 2));
        show("filter before the first", () -> filterArguments(ADD, -1, identity(int.class), identity(int.class)));
        show("wrong box", () -> ADD.invokeWithArguments(1L, 2));
        show("null box", () -> ADD.invokeWithArguments(null, 2));
        show("explicit", () ->
                explicitCastArguments(ADD, methodType(byte.class, double.class, boolean.class)).invoke(200.9, true));
        show("varargs", () -> join.invoke("a", 1, 2.0) + " " + join.invoke("b") + " " + join.isVarargsCollector());
        show("spread", () -> ADD.asSpreader(int[].class, 2).invoke(new int[] {3, 4}));
        show("bad spread", () -> ADD.asSpreader(int[].class, 2).invoke(new int[] {3}));
        show("permute", () ->
                permuteArguments(find("divide", int.class, int.class, int.class), ADD.type(), 1, 0).invoke(2, 8));
        show("drop", () -> dropArguments(increment, 0, String.class).invoke("x", 4));
        show("filter", () -> filterReturnValue(filterArguments(ADD, 0, increment, increment), small).invoke(4, 4));
        show("fold", () -> foldArguments(ADD, increment).invoke(5));
        show("collect", () -> collectArguments(ADD, 1, ADD).invoke(1, 2, 3));
        show("guard", () -> guardWithTest(small, increment, identity(int.class)).invoke(3));
        show("catch", () -> catchException(find("divide", int.class, int.class, int.class), ArithmeticException.class,
                find("recover", int.class, ArithmeticException.class, int.class)).invoke(7, 0));
        show("finally", () -> tryFinally(constant(String.class, "done"),
                find("cleanUp", String.class, Throwable.class, String.class)).invoke());
        show("switch", () -> tableSwitch(identity(int.class), increment, empty(increment.type())).invoke(1));
        show("counted", () -> countedLoop(constant(int.class, 5), null, ADD).invoke());
        show("while", () -> whileLoop(null, small, increment).invoke());
        show("iterated", () -> iteratedLoop(null, constant(String.class, ">"),
                find("gather", String.class, String.class, String.class))
                .invoke(List.of("a", "b")));
        show("throw", () -> throwException(int.class, IllegalStateException.class).invoke(new IllegalStateException()));
        show("invoker", () -> exactInvoker(ADD.type()).invoke(ADD, 2, 2));
        show("arrays", () -> arrayLength(long[].class).invoke(arrayConstructor(long[].class).invoke(3)));
        show("element", () -> arrayElementGetter(String[].class).invoke(new String[] {"only"}, 1));

        Combined object = (Combined) LOOKUP.findConstructor(Combined.class, methodType(void.class)).invoke();
        LOOKUP.findSetter(Combined.class, "amount", long.class).invoke(object, 9);
        LOOKUP.findStaticVarHandle(Combined.class, "counter",
                int.class).toMethodHandle(VarHandle.AccessMode.GET_AND_ADD).invoke(4);
        show("fields", () -> LOOKUP.findGetter(Combined.class, "amount", long.class).invoke(object) + " " + counter);
        show("final", () -> LOOKUP.findStaticSetter(Combined.class, "ADD", MethodHandle.class));
        show("virtual", () -> LOOKUP.findVirtual(Base.class, "name", methodType(String.class)).invoke(new Derived()));
        show("null receiver", () ->
                LOOKUP.findVirtual(Base.class, "name", methodType(String.class)).invoke((Base) null));
        show("special", () -> Derived.own().findSpecial(Base.class, "name", methodType(String.class),
                Derived.class).invoke(new Derived()));
        show("interface", () ->
                publicLookup().findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1)));
        show("private", () -> publicLookup().findGetter(Combined.class, "amount", long.class));
        show("library", () -> privateLookupIn(String.class, LOOKUP));
        show("missing", () -> LOOKUP.findStatic(Combined.class, "add", methodType(int.class)));
        show("reveal", () -> LOOKUP.revealDirect(ADD));

        MutableCallSite site = new MutableCallSite(constant(int.class, 1));
        MethodHandle current = site.dynamicInvoker();
        int total = 0;
        for (int i = 0; i < 3000; i++) {
            if (i == 2900) site.setTarget(constant(int.class, 100));
            total += (int) current.invokeExact();
        }
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(constant(String.class, "on"), constant(String.class, "off"));
        String before = (String) guarded.invokeExact();
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        System.out.println(total + " " + before + " " + (String) guarded.invokeExact());

        CallSite factory = LambdaMetafactory.metafactory(LOOKUP, "apply", methodType(Function.class, int.class),
                methodType(Object.class, Object.class), ADD, methodType(Integer.class, Integer.class));
        show("lambda", () -> ((Function<Integer, Integer>) factory.getTarget().invoke(40)).apply(2));
        show("proxy", () -> MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, ADD).applyAsInt(1, 2));
        show("constant", () -> ConstantBootstraps.invoke(LOOKUP, "_", int.class, ADD, 1, 2));
    }
}
