import java.lang.ref.WeakReference;

/**
 * Each `remark:` comment is part of the message of a remark on its line, with {n} for the place n lines further down.
 * A `never:` comment is part of none. Methods called `opaque` are not inlined.
 */
public class Causes {
    static class Box {
        int value;
        Box next;
    }

    static class Other extends Box {}

    interface Shape {
        int area();
    }

    static Object sink;
    static volatile int flag;

    static void opaque() {}

    static void opaque(int first, Object second) {}

    static int local(int x) {
        Box box = new Box(); // remark: the allocation of `Causes$Box` is removed by `escape`
        box.value = x; // never: stays
        return box.value; // remark: the load of `Causes$Box.value` is removed by `load-elimination`
    }

    static void argument() {
        Box box = new Box(); // remark: escapes as argument 2 of `Causes.opaque` at {1}, not inlined: excluded by name
        opaque(1, box); // remark: the call to `Causes.opaque` is not inlined: excluded by name
    }

    static void receiver() {
        Box box = new Box(); // remark: escapes as the receiver of `Object.notify` at {1}, not inlined: no bytecode
        box.notify();
    }

    static Box returned() {
        Box box = new Box(); // remark: stays: it is returned at {2}
        box.value = 1;
        return box;
    }

    static int inlinedAway() {
        return returned().value; // remark: the call to `Causes.returned` is removed by `inline`
    }

    static int rarely(int x) {
        Box box = new Box(); // remark: stored in the static field `Causes.sink` at {3}; it is made only on the paths
        box.value = x;
        if (x < 0) {
            sink = box;
        }
        return x;
    }

    static void field(Box old) {
        Box box = new Box(); // remark: it is stored in `Causes$Box.next` at {1}
        old.next = box;
    }

    static Box held() {
        Box inner = new Box(); // remark: it is held by the `Causes$Box` made at {1}, which is returned at {3}
        Box outer = new Box();
        outer.next = inner;
        return outer;
    }

    static int merged(boolean which, int x) {
        Box box = new Box(); // remark: shares a variable with the `Causes$Other` made at {2} where paths merge
        if (which) {
            box = new Other();
        }
        // One allocation is too little beside these loops to be worth a copy of them for each class.
        for (int i = 0; i < x; i++) {
            for (int j = 0; j < x; j++) {
                for (int k = 0; k < x; k++) {
                    opaque();
                    box.value += k;
                }
            }
        }
        return box.value;
    }

    static void either(boolean which) {
        Box box = new Box(); // remark: stays: it is stored in the static field `Causes.sink` at {6}
        if (which) {
            box = new Box(); // remark: where paths merge, the one at {-2} may stand in for it
            box.value = 1;
        }
        flag = 1;
        sink = box;
    }

    static int unknownLength(int n) {
        int[] numbers = new int[n]; // remark: it has a length that is not a constant
        numbers[0] = 1;
        return numbers[n / 2];
    }

    static int large(int x) {
        int[] numbers = new int[100]; // remark: it has more than 32 elements
        numbers[0] = 1;
        return numbers[x];
    }

    static int indexed(int x) {
        int[] numbers = new int[8]; // remark: it is indexed at {2} by a value that is not a constant
        numbers[3] = 1;
        return numbers[x];
    }

    static void tracked(Object referent) {
        new WeakReference<>(referent); // remark: so the collector must see it
    }

    static int unknownTarget(Shape shape) {
        return shape.area(); // remark: the call to `Causes$Shape.area` is not inlined: the target is not known
    }

    static int acrossCall(Box box) {
        int first = box.value; // remark: stays: no access before it is known to touch the same cell
        opaque();
        return first + box.value; // remark: `Causes.opaque` at {-1} may change it after the load of `Causes$Box.value` at {-2}
    }

    static int acrossStore(Box box, Box other) {
        int first = box.value;
        other.value = 1;
        return first + box.value; // remark: the store to `Causes$Box.value` at {-1} may write the same cell
    }

    static int acrossVolatile(Box box) {
        int first = box.value;
        int seen = flag; // remark: the load of `Causes.flag` stays: the field is volatile
        return first + seen + box.value; // remark: the load of `Causes.flag` at {-1} lets another thread's store show
    }

    static int callOnAnotherPath(Box box, boolean early) {
        int first = box.value;
        if (early) {
            opaque();
            return 0;
        }
        return first + box.value; // never: stays
    }

    static int inLoop(Box box, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += box.value; // remark: the call to `Causes.opaque` at {1} may change it between two iterations
            opaque();
        }
        return sum;
    }

    static void overwritten(Box box) {
        box.value = 1; // remark: the store to `Causes$Box.value` is removed by `lse`
        box.value = 2; // remark: stays: no store after it is known to overwrite the same cell
    }

    static void observed(Box box) {
        box.value = 1; // remark: the call to `Causes.opaque` at {1} may read it before the store at {2} overwrites it
        opaque();
        box.value = 2;
    }

    static void sometimes(Box box, boolean again) {
        box.value = 1; // remark: the store at {2} overwrites it on some paths only
        if (again) {
            box.value = 2;
        }
    }

    static int manyExits(Box box, int[] numbers, int a, int b, int c, int d, int e) {
        int sum = numbers.length;
        box.value = 1; // remark: it is needed by the bounds check at {1}, which can deoptimize
        sum += numbers[a];
        sum += numbers[b] + numbers[c] + numbers[d] + numbers[e];
        box.value = 2;
        return sum;
    }
}
