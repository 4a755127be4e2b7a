// Copies by Object.clone, which hot code makes in place.
public class Clones {
    static class Page implements Cloneable {
        final int id;
        volatile long position;
        byte flags;
        double weight;
        Page parent;

        Page(int id) { this.id = id; }

        Page copy() {
            try {
                return (Page) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        long sum() { return id + position + flags + (long) weight + (parent == null ? 0 : parent.id); }
    }

    static class Leaf extends Page {
        int keys = 9;

        Leaf(int id) { super(id); }

        @Override
        long sum() { return super.sum() + keys; }
    }

    static class Plain {
        Object copy() throws CloneNotSupportedException { return super.clone(); }
    }

    static Page kept;

    static long copies(Page page, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            Page copy = page.copy();
            copy.flags++;
            copy.position += i;
            if (i % 1000 == 0) kept = copy;
            sum += copy.sum() + (copy == page ? 1_000_000 : 0);
        }
        return sum + kept.sum() + page.sum();
    }

    static int refusals(Plain plain, int count) {
        int refused = 0;
        for (int i = 0; i < count; i++) {
            try {
                plain.copy();
            } catch (CloneNotSupportedException e) {
                refused++;
            }
        }
        return refused;
    }

    public static void main(String[] args) {
        Page page = new Page(3);
        page.position = 1L << 40;
        page.flags = -2;
        page.weight = 7.5;
        page.parent = new Page(100);
        for (int i = 0; i < 3; i++) System.out.println(copies(page, 30_000));
        System.out.println(copies(new Leaf(5), 30_000) + " " + kept.getClass().getSimpleName());
        System.out.println(refusals(new Plain(), 25_000));
    }
}
