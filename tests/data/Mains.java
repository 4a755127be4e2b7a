/** Each form of `main` that JDK 25 launches, and some that it refuses. */
class Mains {
    static class Instance { void main() { System.out.println("instance"); } }

    static class StaticBare { protected static void main() { System.out.println("static bare"); } }

    static class ArgumentsFirst {
        static void main() { System.out.println("bare"); }

        void main(String[] arguments) { System.out.println("arguments " + arguments[0]); }
    }

    static class PrivateIsPassedOver {
        private static void main(String[] arguments) { System.out.println("private"); }

        void main() { System.out.println("bare"); }
    }

    static class ResultIsPassedOver {
        public static int main(String[] arguments) { return 0; }

        static void main() { System.out.println("bare"); }
    }

    abstract static class Base {
        abstract String name();

        void main() { System.out.println(name()); }
    }

    static class Inherits extends Base {
        private final String name = new String("constructed");

        String name() { return name; }
    }

    interface Starter { default void main() { System.out.println("default"); } }

    static class FromInterface implements Starter {}

    static class InheritsStatic extends StaticBare { static { System.out.print("initialized, "); } }

    static class Throws {
        Throws() { throw new IllegalStateException("in the constructor"); }

        void main() {}
    }

    static class PrivateConstructor {
        private PrivateConstructor() {}

        void main() {}
    }

    class Inner { void main() {} }
}
