/** When initializers run, in what order, and what is left of a class whose initializer throws. */
public class Initializers {
    static int say(String text) {
        System.out.println(text);
        return text.length();
    }

    interface Silent { int VALUE = say("Silent"); }
    interface Top { int VALUE = say("Top"); default void top() {} }
    interface Middle extends Top { int OTHER = say("Middle"); }
    interface Side { int THIRD = say("Side"); default void side() {} }
    static class Parent { static int inherited = say("Parent"); }
    static class Child extends Parent implements Silent, Middle, Side { static { say("Child"); } }

    static class Egg { static int size = 1; static int seen = Hen.size; }
    static class Hen { static int seen = Egg.size; static int size = 2; static int sibling = Egg.seen; }

    static class Eager { static final Eager FIRST = new Late(); int late() { return -1; } }
    static class Late extends Eager { static int value = 7; final int saw = value; int late() { return saw; } }

    static class Failing { static int value = 1 / say(""); }
    static class Heir extends Failing {}
    static class Erring { static int value = fail(); static int fail() { throw new AssertionError("own"); } }

    static void attempt(Runnable use) {
        try {
            use.run();
        } catch (ExceptionInInitializerError e) {
            System.out.println("wrapped " + e.getCause());
        } catch (Error e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        Object nothing = Child.class.getName().isEmpty() ? null : new Child[1];
        System.out.println(nothing instanceof Child);
        System.out.println(Child.inherited);
        new Child();
        System.out.println(Middle.OTHER + " " + Silent.VALUE);
        System.out.println(Hen.seen + " " + Hen.sibling + " " + Egg.seen);
        System.out.println(new Late().late() + " " + Eager.FIRST.late());
        for (int round = 0; round < 2; round++) {
            attempt(() -> new Heir());
            attempt(() -> Failing.value++);
            attempt(() -> Erring.value++);
        }
    }
}
