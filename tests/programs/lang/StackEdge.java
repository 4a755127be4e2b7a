// The core classes keep working when their first use comes with the stack almost full.
public class StackEdge {
    static Object kept;

    static void descend(int depth) {
        try {
            descend(depth + 1);
        } catch (StackOverflowError e) {
            kept = new Object[] {depth % 100, true, Integer.toString(depth), Math.abs(depth)};
        }
    }

    public static void main(String[] args) {
        descend(0);
        System.out.println(Integer.valueOf(1) + " " + Boolean.valueOf(true));
    }
}
