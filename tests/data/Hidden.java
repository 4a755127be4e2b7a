/** Ways to hide a string. Each public method is one case, and {@code main} prints what they really give. */
public class Hidden {
    public static String constant() { return Cipher.shift("ifmmp", 1); }

    public static String arithmetic() { long wide = 1L << 40; return Cipher.shift("uwo", (int) (wide >> 39)); }

    public static String nested() { return Cipher.shift(Cipher.shift("..vyq", 1).substring(2), 1); }

    public static String afterUnrelatedBranch(int unknown) {
        byte[] key = {1};
        if (unknown > 0) System.out.println("positive");
        key[0]++;
        return Cipher.inPlace(new byte[] {'q', 'm'}, key);
    }

    public static String reusedArray() {
        byte[] data = {'d', 'e'}, key = {1};
        return Cipher.inPlace(data, key) + Cipher.inPlace(data, key) + data[0];
    }

    public static String filledByLoop() {
        byte[] data = new byte[3];
        for (int i = 0; i < data.length; i++) data[i] = (byte) ('b' + i);
        return Cipher.inPlace(data, new byte[] {1});
    }

    public static String freshInLoop(int unknown) {
        String last = "";
        byte[] key = {1};
        for (int i = 0; i < unknown; i++) {
            try {
                last = Cipher.inPlace(new byte[] {'v', 'q'}, key);
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
        return last;
    }

    public static String staleInLoop(int unknown) {
        String last = "";
        byte[] data = {'z'};
        for (int i = 0; i < unknown; i++) last = Cipher.inPlace(data, new byte[] {1});
        return last;
    }

    public static String countedLoop() {
        String all = "";
        for (int i = 1; i < 3; i++) all += Cipher.shift("c", i);
        return all;
    }

    public static String eitherWay(int unknown) { return Cipher.shift(unknown > 0 ? "zft" : "op", 1); }

    public static String changedOnTwoPaths(int unknown) {
        int key = 0;
        if (unknown > 0) key++;
        if (unknown <= 0) key++;
        return Cipher.shift("b", key);
    }

    public static String afterHandler() {
        int key = 1;
        try {
            key = Integer.parseInt("none");
        } catch (NumberFormatException e) {
            key = 2;
        }
        return Cipher.shift("ecwijv", key);
    }

    public static String parameter(int unknown) { return Cipher.shift("c", unknown); }

    public static String builder() { return Cipher.shift(new StringBuilder("cv").append("jmu").toString(), 1); }

    public static String locked() { synchronized (Hidden.class) { return Cipher.noisy("mpve"); } }

    public static String instance() { return new Box(1).open("cpy"); }

    public static String singleton() { return Box.SHARED.open("qpg"); }

    public static String retunedSingleton() { return Dial.SHARED.open("uvofe"); }

    public String unusedReceiver() { return own("pxo"); }

    private String own(String text) { return Cipher.shift(text, 1); }

    public static String throughInterface(Opener opener) { return opener.open("wjb"); }

    public static void varargs() { Cipher.log("plain"); }

    public static String characters() { return String.valueOf(Cipher.units("dibst")); }

    public static String resultArray() { Object[] out = new Object[1]; Cipher.into("pvu", out); return (String) out[0]; }

    public static String reflection() throws Exception {
        return (String) Class.forName("Cipher").getDeclaredMethod("shift", String.class, int.class).invoke(null, "njssps", 1);
    }

    public static String inlined() {
        char[] units = "jomjof".toCharArray();
        for (int i = 0; i < units.length; i++) units[i]--;
        return new String(units);
    }

    public static String table() { return Table.WORDS[1]; }

    public static String callerAsKey() { return Cipher.byCaller("nlwwp}"); }

    static String lineAsKey() { return Cipher.byLine("abc"); }

    static String depthAsKey() { return Cipher.byDepth("abc"); }

    public static String keySetOnce() { return Late.withOnce("podf"); }

    public static String keySetTwice() { return Late.withTwice("vykeg"); }

    public static String keySetHere() { Late.twice = 3; return Late.withTwice("khuh"); }

    public static String rolling() { return Late.rolling("b"); }

    public static String clock() { return Cipher.shift("opx", System.nanoTime() == 0 ? 0 : 1); }

    public static void main(String[] arguments) throws Exception {
        int unknown = arguments.length + 2;
        Late.setUp(1);
        Late.twice = 2;
        Dial.SHARED.tune(1);
        String[] all = {
            constant(), arithmetic(), nested(), afterUnrelatedBranch(unknown), reusedArray(), filledByLoop(),
            freshInLoop(unknown), staleInLoop(unknown), countedLoop(), eitherWay(unknown), changedOnTwoPaths(unknown),
            afterHandler(), parameter(unknown), builder(), locked(), instance(), singleton(), retunedSingleton(),
            new Hidden().unusedReceiver(), characters(), resultArray(), reflection(), inlined(), table(), callerAsKey(),
            keySetOnce(), keySetTwice(), keySetHere(), rolling(), rolling(), clock(), new Screen().ownField(),
            new Screen().ownMethod(),
        };
        for (String text : all) System.out.println(text);
    }
}

class Cipher {
    static char[] units(String text) {
        char[] units = text.toCharArray();
        for (int i = 0; i < units.length; i++) units[i]--;
        return units;
    }

    static String shift(String text, int key) {
        char[] units = text.toCharArray();
        for (int i = 0; i < units.length; i++) units[i] -= key;
        return new String(units);
    }

    static String inPlace(byte[] data, byte[] key) {
        for (int i = 0; i < data.length; i++) data[i] -= key[i % key.length];
        return new String(data);
    }

    static String noisy(String text) { System.out.println("decrypting"); return shift(text, 1); }

    static void log(Object... parts) { System.out.println(shift((String) parts[0], 0)); }

    static void into(String text, Object[] out) { out[0] = shift(text, 1); }

    static String byCaller(String text) { return shift(text, new Throwable().getStackTrace()[1].getMethodName().length()); }

    static String byLine(String text) { return shift(text, new Throwable().getStackTrace()[1].getLineNumber()); }

    static String byDepth(String text) { return shift(text, new Throwable().getStackTrace().length); }
}

interface Opener { String open(String text); }

class Lock implements Opener {
    public String open(String text) { return Cipher.shift(text, 1); }
}

class Box {
    static final Box SHARED = new Box(2);
    private final int key;

    Box(int key) { this.key = key; }

    String open(String text) { return Cipher.shift(text, key); }
}

class Dial {
    static final Dial SHARED = new Dial();
    private int key;

    void tune(int key) { this.key = key; }

    String open(String text) { return Cipher.shift(text, key); }
}

class Screen {
    private final int key = "ab".length();
    private int turns, mode;

    String ownField() { return Cipher.shift("okpg", key); }

    String ownMethod() { return open("vjku"); }

    String ownState() { return turn("b"); }

    String ownSetting() { return Cipher.shift("b", mode); }

    void choose(int mode) { this.mode = mode; }

    private String open(String text) { return Cipher.shift(text, key); }

    private String turn(String text) { return Cipher.shift(text, turns++); }
}

class Table {
    static final String[] WORDS = {"gjstu", "tfdpoe"};

    static { for (int i = 0; i < WORDS.length; i++) WORDS[i] = Cipher.shift(WORDS[i], 1); }
}

class Late {
    static int once, twice, turns;

    static void setUp(int key) { once = key; }

    static String withOnce(String text) { return Cipher.shift(text, once); }

    static String withTwice(String text) { return Cipher.shift(text, twice); }

    static String rolling(String text) { return Cipher.shift(text, ++turns); }
}
