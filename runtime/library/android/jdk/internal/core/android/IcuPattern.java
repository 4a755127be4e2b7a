package jdk.internal.core.android;

import java.util.regex.Pattern;
import jdk.internal.core.Refusal;

/**
 * Rewrites a regular expression of ICU as one that the JDK reads the same way, given Unicode classes and no comments.
 * It refuses what only the JDK accepts, such as a lone closing brace.
 */
public final class IcuPattern extends IcuSets {
    private static final int UNBOUNDED = -1;

    /** ICU ends a line at a vertical tab and a form feed too. */
    private static final String DOT = "[^\\n-\\r\\x85\\u2028\\u2029]";
    private static final String LINE_START = "(?:^|(?<=[\\x0b\\f])(?!\\z))";
    private static final String LINE_END = "(?:$|(?=[\\x0b\\f]))";
    private static final String LAST_LINE_END = "(?:$|(?=[\\x0b\\f]\\z))";

    private final StringBuilder out = new StringBuilder();
    private int groups;
    private int highestReference;

    private IcuPattern(String text, int flags) { super(text, flags); }

    public static String translate(String text, int flags) {
        IcuPattern pattern = new IcuPattern(text, flags);
        pattern.sequence(false);
        if (pattern.hasMore()) throw pattern.error("Incorrectly nested parentheses in regexp pattern");
        if (pattern.highestReference > pattern.groups) {
            throw pattern.error("Back-reference to a non-existent capture group");
        }
        return pattern.out.toString();
    }

    /** Up to the end of the group. */
    private void sequence(boolean looksBehind) {
        boolean canRepeat = false;
        for (skipBlanks(); hasMore() && !isAt(")"); skipBlanks()) {
            if (take("(?#")) {
                upTo(')');
            } else if (isAt("*") || isAt("+") || isAt("?") || isAt("{")) {
                if (!canRepeat) throw syntaxError();
                if (quantifier() == UNBOUNDED && looksBehind) {
                    throw error("Look-behind pattern matches must have a bounded maximum length");
                }
                canRepeat = false;
            } else {
                canRepeat = term(looksBehind);
            }
        }
    }

    /** Gives whether a quantifier may follow. */
    private boolean term(boolean looksBehind) {
        int c = next();
        boolean isUnix = has(Pattern.UNIX_LINES), isMultiline = has(Pattern.MULTILINE);
        switch (c) {
            case '(' -> { return group(looksBehind); }
            case '\\' -> { return escape(); }
            case '}' -> throw syntaxError();
            case '|' -> out.append('|');
            case '[' -> out.append(set());
            case '.' -> out.append(isUnix || has(Pattern.DOTALL) ? "." : DOT);
            case '^' -> out.append(isMultiline && !isUnix ? LINE_START : "^");
            case '$' -> out.append(isUnix ? "$" : isMultiline ? LINE_END : LAST_LINE_END);
            default -> out.append(literal(c));
        }
        return c != '|';
    }

    /** Gives the highest count. */
    private int quantifier() {
        int c = next(), most = c == '?' ? 1 : UNBOUNDED;
        out.append((char) c);
        if (c == '{') {
            skipBlanks();
            int least = number(10, 9);
            skipBlanks();
            most = take(",") ? skipBlanks().number(10, 9) : least;
            if (least < 0 || !skipBlanks().take("}")) throw error("Error in {min,max} interval");
            out.append(least).append(',').append(most == UNBOUNDED ? "" : most).append('}');
        }
        if (isAt("?") || isAt("+")) out.append((char) next());
        return most;
    }

    private boolean group(boolean looksBehind) {
        int outerFlags = flags, start = at;
        boolean looksAround = take("?=") || take("?!");
        if (take("?<=") || take("?<!")) {
            looksAround = looksBehind = true;
        } else if (looksAround) {
            looksBehind = false;
        } else if (take("?<")) {
            upTo('>');
            groups++;
        } else if (!isAt("?")) {
            groups++;
        } else if (!take("?>")) {
            if (!changeFlags()) return false;
            start = -1;
        }
        if (start >= 0) out.append('(').append(text, start, at);
        sequence(looksBehind);
        if (!take(")")) throw error("Incorrectly nested parentheses in regexp pattern");
        out.append(')');
        flags = outerFlags;
        return !looksAround;
    }

    /** Reads {@code ?i-s)} or {@code ?i-s:}, and gives whether a group begins. */
    private boolean changeFlags() {
        out.append('(').append((char) next());
        for (boolean turnsOn = true; !isAt(")") && !isAt(":"); ) {
            int c = next();
            int flag = switch (c) {
                case 'i' -> Pattern.CASE_INSENSITIVE;
                case 'd' -> Pattern.UNIX_LINES;
                case 'm' -> Pattern.MULTILINE;
                case 's' -> Pattern.DOTALL;
                case 'x' -> Pattern.COMMENTS;
                case 'u', '-' -> 0;
                case 'w' -> throw Refusal.of("the flag w of regular expressions");
                default -> throw syntaxError();
            };
            turnsOn &= c != '-';
            flags = turnsOn ? flags | flag : flags & ~flag;
            if (c != 'x' && c != 'u') out.append((char) c);
        }
        out.append(text.charAt(at));
        return next() == ':';
    }

    private boolean escape() {
        if (take("Q")) {
            while (hasMore() && !take("\\E")) out.append(literal(next()));
        } else if (take("k<")) {
            out.append("\\k<").append(upTo('>')).append('>');
        } else if (isAtAny("123456789")) {
            // Digits belong to the reference only while there can be such a group.
            int reference = number(10, 1);
            while (reference < groups && isAtAny("0123456789")) reference = 10 * reference + number(10, 1);
            highestReference = Math.max(highestReference, reference);
            out.append("(?:\\").append(reference).append(')');
        } else if (isAtAny("AbBGzZ")) {
            out.append('\\').append((char) next());
            return false;
        } else if (isAtAny("RX")) {
            out.append('\\').append((char) next());
        } else {
            String named = namedSet();
            out.append(named != null ? named : literal(escaped()));
        }
        return true;
    }
}
