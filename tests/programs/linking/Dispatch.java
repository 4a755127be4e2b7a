/** Selection among classes and default methods, deep hierarchies, and the subtypes of arrays. */
public class Dispatch {
    interface Named { default String name() { return "named"; } }
    interface Titled extends Named { default String name() { return "titled " + Named.super.name(); } }
    interface Plain extends Named {}
    interface Secretive { private String secret() { return "secret"; } default String tell() { return secret(); } }

    static class Both implements Plain, Titled, Secretive {}
    static class Base { public String name() { return "base"; } }
    static class ClassWins extends Base implements Titled {}
    abstract static class Partial implements Comparable<String> {}
    static class Whole extends Partial { public int compareTo(String other) { return other.length(); } }

    static class D0 { int depth() { return 0; } }
    static class D1 extends D0 { byte small = 1; }
    static class D2 extends D1 { long large = 2; int depth() { return super.depth() + 2; } }
    static class D3 extends D2 { char letter = 'c'; }
    static class D4 extends D3 { Object other = this; }
    static class D5 extends D4 { int depth() { return super.depth() + 3; } }
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 implements Named {}
    static class D9 extends D8 { int depth() { return super.depth() + 4; } }

    static String kinds(Object value) {
        return (value instanceof D6 ? "6" : "-") + (value instanceof D8 ? "8" : "-") + (value instanceof D9 ? "9" : "-")
                + (value instanceof Object[] ? "O" : "-") + (value instanceof D5[] ? "5" : "-")
                + (value instanceof D8[] ? "8" : "-") + (value instanceof Named[] ? "N" : "-")
                + (value instanceof Object[][] ? "M" : "-") + (value instanceof Cloneable ? "C" : "-")
                + (value instanceof Cloneable[] ? "c" : "-") + (value instanceof int[] ? "I" : "-");
    }

    public static void main(String[] args) {
        for (Named each : new Named[] {new Both(), new ClassWins(), new Plain() {}, new D9()}) {
            System.out.println(each.name());
        }
        System.out.println(new Both().tell());
        Partial partial = new Whole();
        System.out.println(partial.compareTo("four"));
        D9 deep = new D9();
        System.out.println(deep.depth() + " " + deep.small + deep.large + deep.letter + (deep.other == deep));
        Object[] values = {
            new D6(), new D8(), deep, new D7[0], new D9[0], new Titled[0], new D9[0][], new int[0], new int[0][], null,
        };
        for (int round = 0; round < 2; round++) {
            for (Object value : values) System.out.print(kinds(value) + " ");
            System.out.println();
        }
        try {
            ((Object[]) new Named[1])[0] = new D7();
        } catch (ArrayStoreException e) {
            System.out.println(e);
        }
        try {
            System.out.println((String) values[0]);
        } catch (ClassCastException e) {
            System.out.println(e);
        }
    }
}
