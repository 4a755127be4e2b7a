package jdk.internal.core.android;

import jdk.internal.core.Refusal;

/** Rewrites ICU's sets of characters: those in brackets, and those that have names. */
class IcuSets extends IcuText {
    IcuSets(String text, int flags) { super(text, flags); }

    /** After the opening bracket. Intersections and differences bind less tightly than unions, and from the left. */
    final String set() {
        String posix = posixSet();
        if (posix != null) return posix;
        boolean isNegated = take("^");
        String result = union(true);
        while (!take("]")) {
            boolean subtracts = take("--");
            if (!subtracts) take("&&");
            result = combine(result, subtracts, union(false));
        }
        return isNegated ? "[^" + result + "]" : result;
    }

    private static String combine(String left, boolean subtracts, String right) {
        return "[" + left + "&&" + (subtracts ? "[^" + right + "]" : right) + "]";
    }

    /** Members up to an operator or the closing bracket. At the very start, that bracket is a member. */
    private String union(boolean isFirst) {
        StringBuilder members = new StringBuilder();
        for (boolean followsSet = false; ; isFirst = false) {
            if (!skipBlanks().hasMore()) throw error("Missing closing bracket in character class");
            if (!isFirst && isAt("]") || isAt("--") || isAt("&&")) break;
            if (followsSet && (isAt("-[") || isAt("&["))) {
                boolean subtracts = next() == '-';
                next();
                members = new StringBuilder(combine("[" + members + "]", subtracts, set()));
            } else {
                followsSet = member(members);
            }
        }
        if (members.isEmpty()) throw syntaxError();
        return "[" + members + "]";
    }

    /** Gives whether it was a set in brackets or a property. */
    private boolean member(StringBuilder members) {
        if (take("\\Q")) {
            while (hasMore() && !take("\\E")) members.append(literal(next()));
            return false;
        }
        boolean isEscape = take("\\"), isSet = isEscape ? isAtAny("pP") : isAt("[");
        String inner = isEscape ? namedSet() : take("[") ? set() : null;
        if (inner != null) {
            members.append(inner);
            return isSet;
        }
        int first = isEscape ? escaped() : next();
        members.append(literal(first));
        if (skipBlanks().isAt("-") && !isAt("--") && !isAt("-]") && !isAt("-[") && take("-")) {
            boolean endsInEscape = skipBlanks().take("\\");
            if (endsInEscape && isAtAny("dDsSwWhHvVpP")) throw syntaxError();
            members.append('-').append(literal(endsInEscape ? escaped() : next()));
        }
        return false;
    }

    /** Such as {@code [:alpha:]}, after the bracket. Null if it is an ordinary set. */
    private String posixSet() {
        int end = text.indexOf(':', at + 1);
        if (!isAt(":") || end < 0 || !text.startsWith(":]", end) || end == at + 1) return null;
        boolean isNegated = text.charAt(at + 1) == '^';
        String name = text.substring(at + (isNegated ? 2 : 1), end);
        at = end + 2;
        return property(name, isNegated);
    }

    /** The set that the text after a backslash stands for. Null if it is no set. */
    final String namedSet() {
        if (isAtAny("dDsSwWhHvV")) return "\\" + (char) next();
        if (!isAtAny("pP")) return null;
        boolean isNegated = next() == 'P';
        if (!take("{")) throw error("Incorrect Unicode property");
        return property(upTo('}'), isNegated);
    }

    private String property(String name, boolean isNegated) {
        String known = IcuProperties.forJdk(name);
        if (known != null) return (isNegated ? "\\P{" : "\\p{") + known + "}";
        Refusal.note("the property " + name + " in a regular expression");
        throw error("Incorrect Unicode property");
    }
}
