import java.util.ArrayList;
import java.util.List;

/** Decryptors that misbehave, each followed by one that does not. */
public class Hostile {
    static final List<long[]> HOARD = new ArrayList<>();

    static String plain(String text) { return new StringBuilder(text).reverse().toString(); }

    static String endless(String text) { while (!text.isEmpty()) text = plain(text); return text; }

    static String exits(String text) { System.exit(3); return plain(text); }

    static String hoards(String text) { while (!text.isEmpty()) HOARD.add(new long[1 << 17]); return plain(text); }

    static String recurses(String text) { return plain(recurses(text)); }

    static String[] all() {
        return new String[] {
            endless("a"), endless("b"), endless("c"), plain("eno"), exits("a"), plain("owt"), hoards("a"), plain("eerht"),
            recurses("a"), plain("J2[\u001b"),
        };
    }
}
