// Work for the collector: an immutable balanced tree, of which a few old versions stay alive.
public class PersistentTree {
    static final int UPDATES = 150_000;

    static final class Node {
        final int key, value, height;
        final Node left, right;

        Node(Node left, int key, int value, Node right) {
            this.left = left;
            this.key = key;
            this.value = value;
            this.right = right;
            height = Math.max(height(left), height(right)) + 1;
        }

        Node with(Node newLeft, Node newRight) { return new Node(newLeft, key, value, newRight); }
    }

    static int height(Node node) { return node == null ? 0 : node.height; }

    static Node balance(Node left, Node top, Node right) {
        if (height(left) > height(right) + 1) {
            if (height(left.left) >= height(left.right)) return left.with(left.left, top.with(left.right, right));
            return left.right.with(left.with(left.left, left.right.left), top.with(left.right.right, right));
        }
        if (height(right) > height(left) + 1) {
            if (height(right.right) >= height(right.left)) return right.with(top.with(left, right.left), right.right);
            return right.left.with(top.with(left, right.left.left), right.with(right.left.right, right.right));
        }
        return top.with(left, right);
    }

    static Node add(Node node, int key, int amount) {
        if (node == null) return new Node(null, key, amount, null);
        if (key == node.key) return new Node(node.left, key, node.value + amount, node.right);
        return key < node.key
                ? balance(add(node.left, key, amount), node, node.right)
                : balance(node.left, node, add(node.right, key, amount));
    }

    static long total(Node node) { return node == null ? 0 : total(node.left) * 3 + node.value + total(node.right); }

    static long round() {
        Node[] versions = new Node[8];
        Node tree = null;
        int seed = 3;
        for (int i = 0; i < UPDATES; i++) {
            seed = seed * 1664525 + 1013904223;
            tree = add(tree, seed >>> 17, i);
            if (i % 5000 == 0) versions[i / 5000 % versions.length] = tree;
        }
        long sum = 0;
        for (Node version : versions) sum = sum * 31 + total(version);
        return sum;
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        long checksum = 0;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            long result = round();
            long elapsed = System.nanoTime() - start;
            System.err.println("round " + i + " " + elapsed);
            if (i > 0 && result != checksum) throw new IllegalStateException("rounds disagree");
            checksum = result;
        }
        System.out.println("checksum " + checksum);
    }
}
