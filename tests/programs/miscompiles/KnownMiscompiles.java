/**
 * Shapes that other compilers have got wrong. Each runs hot with a calm input, then once with the input that
 * takes its cold path. Those that Java cannot spell are in tests/smali/miscompiles.
 */
public class KnownMiscompiles {
    static class Box {
        int value;
        Box next;

        @Override
        public String toString() {
            value++;
            return "box";
        }
    }

    static class Lazy {
        static {
            shared.value += 100;
        }
    }

    interface Case {
        int run(int cold);
    }

    static Box shared = new Box();
    static Box published;
    static int counter;

    static void check(String name, Case test) {
        int warm = 0;
        for (int round = 0; round < 30_000; round++) {
            warm = test.run(0);
        }
        System.out.println(name + " " + warm + " " + test.run(1) + " " + test.run(0));
    }

    static void storeAround(int kind, int cold, Object[] cells) {
        shared.value = 1;
        if (kind == 0) {
            counter = 7 / (cold - 1);
        } else if (kind == 1) {
            cells[cold] = null;
        } else {
            cells[0] = cold == 0 ? shared : "no box";
        }
        shared.value = 2;
    }

    static int storeBeforeFault(int cold) {
        int seen = 0;
        for (int kind = 0; kind < 3; kind++) {
            try {
                storeAround(kind, cold, new Box[1]);
            } catch (RuntimeException expected) {
                seen += 1000;
            }
            seen = seen * 10 + shared.value;
        }
        return seen;
    }

    static int storeSeenByHandler(int cold) {
        Box box = new Box();
        try {
            box.value += 5;
            box.value += 7 / (1 - cold);
            return -box.value;
        } catch (ArithmeticException expected) {
            return box.value;
        }
    }

    static synchronized void touchPublished() {
        if (published != null) {
            published.value += 10;
        }
    }

    static int escapesOnOneArm(int cold) {
        Box box = new Box();
        if (cold != 0) {
            published = box;
        } else {
            box.value = 3;
        }
        touchPublished();
        return box.value;
    }

    static int explicitZero(int cold) {
        Box box = new Box();
        if (cold != 0) {
            box.value = 9;
            counter += box.value;
            published = box;
            box.value = 0;
        }
        int merged = box.value;
        return cold != 0 ? merged + published.value : merged;
    }

    static int nullCheckOfUnusedLoad(int cold) {
        Box box = cold != 0 ? null : shared;
        try {
            int unused = box.value;
            return 1;
        } catch (NullPointerException expected) {
            return 2;
        }
    }

    static int finalThatChanges(int cold) {
        java.io.PrintStream before = System.out;
        System.setOut(cold != 0 ? System.err : before);
        java.io.PrintStream after = System.out;
        System.setOut(before);
        return before == after ? 1 : 2;
    }

    static int hiddenWrites(int cold) {
        Box box = shared;
        int first = box.value;
        String unused = "<" + box;
        int second = box.value;
        if (cold != 0) {
            new Lazy();
        }
        return (second - first) * 1000 + box.value - second;
    }

    static int phiMadeTrivial(int cold) {
        Box box = shared;
        box.value = cold + 4;
        int first = box.value;
        int merged = (counter++ & 1) == 0 ? first : box.value;
        Box other = new Box();
        published = other;
        other.value = merged;
        return other.value + box.value;
    }

    static int fibonacci(int cold) {
        int[] cells = new int[12];
        cells[1] = 1;
        for (int i = 2; i < 11 + cold; i++) {
            cells[i] = cells[i - 1] + cells[i - 2];
        }
        return cells[10 + cold];
    }

    static int arrayAndItsPhi(int cold) {
        int[] first = new int[1];
        int[] either = cold != 0 ? first : new int[1];
        first[0] = 1;
        either[0] = 2;
        return first[0];
    }

    static int copyOntoItself(int cold) {
        Object[] cells = new Object[2];
        cells[0] = new Box();
        System.arraycopy(cells, 0, cells, 1, cold);
        return cells[1] == null ? 1 : 2;
    }

    static int flagOfLastTrip(int cold) {
        boolean flag = false;
        int seen = 0;
        for (int outer = 0; outer < 4; outer++) {
            boolean last = flag;
            if ((outer & 1) == cold) {
                flag = true;
            } else {
                flag = false;
            }
            seen = seen * 10 + (last ? 2 : 1);
        }
        return seen;
    }

    static int valueOfSplitBlock(int cold) {
        int flag = (counter++ & 1) == 0 ? 0 : cold;
        int product = (flag + 3) * (cold + 2);
        if (flag == 0) {
            product += 3 * cold;
        }
        return product + flag * (product - 12);
    }

    static int twoColdTests(int cold) {
        int seen = 0;
        int input = cold * 9;
        if (input > 20) {
            seen += 100 + input;
        }
        if (input > 5) {
            seen += input;
        }
        return seen;
    }

    static int divide(int dividend, int divisor) {
        return dividend / divisor;
    }

    static int boxFromTheCache(int cold) {
        Integer box = Integer.valueOf(cold + 1);
        if (cold != 0) {
            return box == Integer.valueOf(2) ? 1 : -1;
        }
        return box + 5;
    }

    static int nestedLocks(int cold) {
        Box outer = new Box();
        Box inner = new Box();
        int seen = 0;
        synchronized (outer) {
            synchronized (inner) {
                synchronized (outer) {
                    if (cold != 0) {
                        seen += held(outer, inner);
                    }
                }
                if (cold != 0) {
                    seen = seen * 10 + held(outer, inner);
                }
            }
            if (cold != 0) {
                seen = seen * 10 + held(outer, inner);
            }
        }
        return cold != 0 ? seen * 10 + held(outer, inner) : seen;
    }

    static int held(Box outer, Box inner) {
        return (Thread.holdsLock(outer) ? 1 : 0) + (Thread.holdsLock(inner) ? 2 : 0);
    }

    static int cycle(int cold) {
        Box first = new Box();
        Box second = new Box();
        first.next = second;
        second.next = first;
        first.value = 3;
        second.value = 4;
        if (cold != 0) {
            published = first;
            return published.next.next == first ? published.next.value : -1;
        }
        return first.next.next.value;
    }

    static int sum(int[] cells, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += cells[i];
        }
        return sum;
    }

    public static void main(String[] args) {
        check("store before a fault", KnownMiscompiles::storeBeforeFault);
        check("store seen by a handler", KnownMiscompiles::storeSeenByHandler);
        check("escapes on one arm", KnownMiscompiles::escapesOnOneArm);
        check("explicit zero", KnownMiscompiles::explicitZero);
        check("null check of an unused load", KnownMiscompiles::nullCheckOfUnusedLoad);
        check("a final that changes", KnownMiscompiles::finalThatChanges);
        check("hidden writes", KnownMiscompiles::hiddenWrites);
        check("a phi made trivial", KnownMiscompiles::phiMadeTrivial);
        check("fibonacci", KnownMiscompiles::fibonacci);
        check("an array and its phi", KnownMiscompiles::arrayAndItsPhi);
        check("a copy onto itself", KnownMiscompiles::copyOntoItself);
        check("the flag of the last trip", KnownMiscompiles::flagOfLastTrip);
        check("a value of the split block", KnownMiscompiles::valueOfSplitBlock);
        check("two cold tests", KnownMiscompiles::twoColdTests);
        check("a guard at offset 0", cold -> {
            try {
                return divide(6, 1 - cold);
            } catch (ArithmeticException expected) {
                return -expected.getStackTrace().length;
            }
        });
        check("a box from the cache", KnownMiscompiles::boxFromTheCache);
        check("nested locks", KnownMiscompiles::nestedLocks);
        check("a cycle", KnownMiscompiles::cycle);
        int[] cells = {1, 2, 3};
        check("an empty loop over null", cold -> cold != 0 ? sum(null, 0) : sum(cells, 3));
    }
}
