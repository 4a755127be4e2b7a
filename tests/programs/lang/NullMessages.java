import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The message of a NullPointerException says what failed, and which expression was null. */
public class NullMessages {
    static class Node {
        Node next;
        Node[] children;
        int[] numbers;
        int index;
        long wide;

        Node self() { return this; }

        Node nothing(int a, String b, Object[] c, StringBuilder d, long[][] e) { return null; }

        int throughThis() { return next.index; }

        int afterWide(long skipped, Node node) { return node.index; }
    }

    static class Leaf extends Node {
        int inherited() { return next.next.index; }
    }

    static Node none;
    static Node[][][][][][][] cube = new Node[1][1][1][1][1][1][1];
    static int zero;
    static int sink;

    static int zero() { return 0; }

    static Node find() { return null; }

    static <T> T same(T value) { return value; }

    static void show(String name, Runnable action) {
        String first = null;
        for (int round = 0; round < 3; round++) {
            String message = "nothing thrown";
            try {
                action.run();
            } catch (NullPointerException e) {
                message = String.valueOf(e.getMessage());
            }
            if (!message.equals(first)) System.out.println(name + ": " + message);
            first = message;
        }
    }

    static void actions() {
        show("read", () -> sink = none.index);
        show("assign", () -> none.wide = 1);
        show("length", () -> sink = new Node().numbers.length);
        show("throw", () -> { throw (RuntimeException) null; });
        show("lock", () -> { synchronized (none) { sink++; } });
        show("virtual", () -> none.nothing(1, "", null, null, null));
        show("interface", () -> ((List<?>) null).size());
        show("builder", () -> ((StringBuilder) null).append(new StringBuffer()));
        show("object", () -> none.getClass());
        show("clone", () -> ((int[]) null).clone());
        show("clone of strings", () -> ((String[][]) null).clone());
        show("unbox", () -> sink = same((Integer) null));
        show("switch", () -> { switch (same((String) null)) { case "a": sink++; } });
        show("each", () -> { for (int n : new Node().numbers) sink += n; });
        show("boolean", () -> { boolean[] a = null; a[0] = true; });
        show("byte", () -> { byte[] a = null; sink = a[0]; });
        show("char", () -> { char[] a = null; a[0] = 1; });
        show("short", () -> { short[] a = null; sink = a[0]; });
        show("int", () -> { int[] a = null; a[0]++; });
        show("long", () -> { long[] a = null; a[0] = 1; });
        show("float", () -> { float[] a = null; sink = (int) a[0]; });
        show("double", () -> { double[] a = null; a[0] = 1; });
        show("reference", () -> { Object[] a = null; a[0] = ""; });
    }

    static void expressions() {
        Node node = new Node();
        node.children = new Node[40000];
        node.numbers = new int[1];
        Node chain = new Node();
        for (int i = 0; i < 6; i++) {
            Node head = new Node();
            head.next = chain;
            chain = head;
        }
        Node six = chain;
        show("this", () -> node.throughThis());
        show("inherited", () -> new Leaf().inherited());
        show("result", () -> find().self());
        show("result with arguments", () -> node.nothing(0, null, null, null, null).self());
        show("field of result", () -> node.self().next.self());
        show("cast result", () -> same((Node) null).self());
        show("five fields", () -> six.next.next.next.self().next.next.next.next.self());
        show("seven fields", () -> six.next.next.next.next.next.next.next.self());
        show("seven arrays", () -> cube[0][0][0][0][0][0][0].self());
        show("new array", () -> (new Node[1])[0].self());
        show("constant index", () -> node.children[300].self());
        show("large index", () -> node.children[39999].self());
        show("static index", () -> node.children[zero].self());
        show("field index", () -> node.children[node.index].self());
        show("call index", () -> node.children[zero()].self());
        show("element index", () -> node.children[node.numbers[node.numbers[0]]].self());
        show("byte index", () -> node.children[(new byte[1])[0]].self());
        show("sum index", () -> node.children[zero + 1].self());
        show("local index", () -> { int i = zero; node.children[i++].self(); });
        show("either", () -> (zero == 0 ? none : node.next).self());
        show("field of either", () -> (zero == 0 ? node : six).next.self());
        show("choice in arguments", () -> node.next.afterWide(zero == 0 ? 1 : 2, null));
        show("assigned", () -> { Node n; (n = find()).self(); });
        show("assigned before", () -> { Node n = find(); n.self(); });
        show("assigned in arguments", () -> { Node n = find(); n.afterWide(0, n = node); });
        show("compound", () -> node.next.index += 2);
        show("assigned field", () -> (node.next = none).self());
    }

    static void unchanged(Node node) { node.self(); }

    static void changed(int unused, Node node) {
        if (zero != 0) node = find();
        node.self();
    }

    static void changedLater(Node node) {
        for (int i = 0; i < 2; i++) node = node.next;
    }

    static void stepped(Node[] nodes, int i) {
        i++;
        nodes[i].self();
    }

    static void inHandler(Node node) {
        node = find();
        try {
            sink /= zero;
        } catch (ArithmeticException e) {
            node.self();
        }
    }

    static synchronized void locked(double wide) {
        long other = zero;
        Node node = find();
        node.wide = other;
    }

    static void variables() {
        show("parameter", () -> unchanged(null));
        show("after a long", () -> new Node().afterWide(0, null));
        show("changed", () -> changed(0, null));
        show("changed later", () -> changedLater(new Node()));
        show("stepped", () -> stepped(new Node[2], 0));
        show("in a handler", () -> inHandler(null));
        show("synchronized", () -> locked(0));
    }

    static void others() throws ReflectiveOperationException {
        VarHandle next = MethodHandles.lookup().findVarHandle(Node.class, "next", Node.class);
        Function<String, Integer> length = String::length;
        show("result of a handle", () -> ((Node) next.get(new Node())).self());
        show("method reference", () -> length.apply(null));
        show("native", () -> System.arraycopy(null, 0, null, 0, 0));
        show("library", () -> Arrays.fill((int[]) null, 1));
        show("made by hand", () -> { throw new NullPointerException(); });
        show("own text", () -> { throw new NullPointerException("mine"); });
        show("filled in again", () -> {
            try {
                none.self();
            } catch (NullPointerException e) {
                throw (NullPointerException) e.fillInStackTrace();
            }
        });
    }

    static int indexOfNext(Node node) { return node.next.index; }

    /** Two checks on one line, in a callee that is inlined into a hot loop. */
    static void hot() {
        Node whole = new Node();
        whole.next = whole;
        Node[] inputs = {whole, null, new Node()};
        int[] matches = new int[3];
        for (int i = 0; i < 30000; i++) {
            int which = i < 29000 ? 0 : i % 3;
            try {
                sink += indexOfNext(inputs[which]);
            } catch (NullPointerException e) {
                if (e.getMessage().contains(which == 1 ? "field \"next\"" : "field \"index\"")) matches[which]++;
            }
        }
        System.out.println(Arrays.toString(matches));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        actions();
        expressions();
        variables();
        others();
        hot();
    }
}
