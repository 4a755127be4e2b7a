package java.lang;

import java.io.Serializable;
import java.lang.constant.Constable;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.util.Objects;
import java.util.Optional;

/** A boxed {@code char}, and Unicode's properties: Latin-1's from {@link Latin1}, the others from the JDK. */
public final class Character implements Serializable, Comparable<Character>, Constable {
    public static final int MIN_RADIX = 2;
    public static final int MAX_RADIX = 36;
    public static final char MIN_VALUE = 0;
    public static final char MAX_VALUE = 0xffff;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final char MIN_HIGH_SURROGATE = 0xd800;
    public static final char MAX_HIGH_SURROGATE = 0xdbff;
    public static final char MIN_LOW_SURROGATE = 0xdc00;
    public static final char MAX_LOW_SURROGATE = 0xdfff;
    public static final char MIN_SURROGATE = MIN_HIGH_SURROGATE;
    public static final char MAX_SURROGATE = MAX_LOW_SURROGATE;
    public static final int MIN_SUPPLEMENTARY_CODE_POINT = 0x1_0000;
    public static final int MIN_CODE_POINT = 0;
    public static final int MAX_CODE_POINT = 0x10_ffff;
    public static final Class<Character> TYPE = Class.getPrimitiveClass("char");

    public static final byte UNASSIGNED = 0;
    public static final byte UPPERCASE_LETTER = 1;
    public static final byte LOWERCASE_LETTER = 2;
    public static final byte TITLECASE_LETTER = 3;
    public static final byte MODIFIER_LETTER = 4;
    public static final byte OTHER_LETTER = 5;
    public static final byte NON_SPACING_MARK = 6;
    public static final byte ENCLOSING_MARK = 7;
    public static final byte COMBINING_SPACING_MARK = 8;
    public static final byte DECIMAL_DIGIT_NUMBER = 9;
    public static final byte LETTER_NUMBER = 10;
    public static final byte OTHER_NUMBER = 11;
    public static final byte SPACE_SEPARATOR = 12;
    public static final byte LINE_SEPARATOR = 13;
    public static final byte PARAGRAPH_SEPARATOR = 14;
    public static final byte CONTROL = 15;
    public static final byte FORMAT = 16;
    public static final byte PRIVATE_USE = 18;
    public static final byte SURROGATE = 19;
    public static final byte DASH_PUNCTUATION = 20;
    public static final byte START_PUNCTUATION = 21;
    public static final byte END_PUNCTUATION = 22;
    public static final byte CONNECTOR_PUNCTUATION = 23;
    public static final byte OTHER_PUNCTUATION = 24;
    public static final byte MATH_SYMBOL = 25;
    public static final byte CURRENCY_SYMBOL = 26;
    public static final byte MODIFIER_SYMBOL = 27;
    public static final byte OTHER_SYMBOL = 28;
    public static final byte INITIAL_QUOTE_PUNCTUATION = 29;
    public static final byte FINAL_QUOTE_PUNCTUATION = 30;

    public static final byte DIRECTIONALITY_UNDEFINED = -1;
    public static final byte DIRECTIONALITY_LEFT_TO_RIGHT = 0;
    public static final byte DIRECTIONALITY_RIGHT_TO_LEFT = 1;
    public static final byte DIRECTIONALITY_RIGHT_TO_LEFT_ARABIC = 2;
    public static final byte DIRECTIONALITY_EUROPEAN_NUMBER = 3;
    public static final byte DIRECTIONALITY_EUROPEAN_NUMBER_SEPARATOR = 4;
    public static final byte DIRECTIONALITY_EUROPEAN_NUMBER_TERMINATOR = 5;
    public static final byte DIRECTIONALITY_ARABIC_NUMBER = 6;
    public static final byte DIRECTIONALITY_COMMON_NUMBER_SEPARATOR = 7;
    public static final byte DIRECTIONALITY_NONSPACING_MARK = 8;
    public static final byte DIRECTIONALITY_BOUNDARY_NEUTRAL = 9;
    public static final byte DIRECTIONALITY_PARAGRAPH_SEPARATOR = 10;
    public static final byte DIRECTIONALITY_SEGMENT_SEPARATOR = 11;
    public static final byte DIRECTIONALITY_WHITESPACE = 12;
    public static final byte DIRECTIONALITY_OTHER_NEUTRALS = 13;
    public static final byte DIRECTIONALITY_LEFT_TO_RIGHT_EMBEDDING = 14;
    public static final byte DIRECTIONALITY_LEFT_TO_RIGHT_OVERRIDE = 15;
    public static final byte DIRECTIONALITY_RIGHT_TO_LEFT_EMBEDDING = 16;
    public static final byte DIRECTIONALITY_RIGHT_TO_LEFT_OVERRIDE = 17;
    public static final byte DIRECTIONALITY_POP_DIRECTIONAL_FORMAT = 18;
    public static final byte DIRECTIONALITY_LEFT_TO_RIGHT_ISOLATE = 19;
    public static final byte DIRECTIONALITY_RIGHT_TO_LEFT_ISOLATE = 20;
    public static final byte DIRECTIONALITY_FIRST_STRONG_ISOLATE = 21;
    public static final byte DIRECTIONALITY_POP_DIRECTIONAL_ISOLATE = 22;

    /** A case mapping that is not a single code point. */
    static final int ERROR = -1;

    private static final int LETTERS = 1 << UPPERCASE_LETTER | 1 << LOWERCASE_LETTER | 1 << TITLECASE_LETTER
            | 1 << MODIFIER_LETTER | 1 << OTHER_LETTER;
    private static final int SEPARATORS = 1 << SPACE_SEPARATOR | 1 << LINE_SEPARATOR | 1 << PARAGRAPH_SEPARATOR;

    private final char value;

    public Character(char value) { this.value = value; }

    public static Character valueOf(char value) {
        return value <= 127 ? CharacterCache.cache[value] : new Character(value);
    }

    private static final class CharacterCache {
        static final Character[] cache = new Character[128];

        static {
            for (char c = 0; c < cache.length; c++) cache[c] = new Character(c);
        }
    }

    public static String toString(char c) { return String.valueOf(c); }

    public static String toString(int codePoint) { return String.valueOf(toChars(codePoint)); }

    public static int hashCode(char c) { return c; }

    public static int compare(char a, char b) { return a - b; }

    public static char reverseBytes(char c) { return (char) (c << 8 | c >> 8); }

    // Surrogates and code points

    public static boolean isValidCodePoint(int c) { return c >= 0 && c <= MAX_CODE_POINT; }

    public static boolean isBmpCodePoint(int c) { return c >>> 16 == 0; }

    public static boolean isSupplementaryCodePoint(int c) {
        return c >= MIN_SUPPLEMENTARY_CODE_POINT && c <= MAX_CODE_POINT;
    }

    public static boolean isHighSurrogate(char c) { return (c & 0xfc00) == MIN_HIGH_SURROGATE; }

    public static boolean isLowSurrogate(char c) { return (c & 0xfc00) == MIN_LOW_SURROGATE; }

    public static boolean isSurrogate(char c) { return (c & 0xf800) == MIN_SURROGATE; }

    public static boolean isSurrogatePair(char high, char low) { return isHighSurrogate(high) && isLowSurrogate(low); }

    public static int charCount(int c) { return c >= MIN_SUPPLEMENTARY_CODE_POINT ? 2 : 1; }

    public static int toCodePoint(char high, char low) {
        return MIN_SUPPLEMENTARY_CODE_POINT + (high - MIN_HIGH_SURROGATE << 10) + low - MIN_LOW_SURROGATE;
    }

    public static char highSurrogate(int c) {
        return (char) (MIN_HIGH_SURROGATE + (c - MIN_SUPPLEMENTARY_CODE_POINT >> 10));
    }

    public static char lowSurrogate(int c) { return (char) (MIN_LOW_SURROGATE + (c & 0x3ff)); }

    public static char[] toChars(int c) {
        char[] chars = new char[charCount(c)];
        toChars(c, chars, 0);
        return chars;
    }

    public static int toChars(int c, char[] destination, int at) {
        if (isBmpCodePoint(c)) {
            destination[at] = (char) c;
            return 1;
        }
        checkCodePoint(c);
        destination[at + 1] = lowSurrogate(c);
        destination[at] = highSurrogate(c);
        return 2;
    }

    private static void checkCodePoint(int c) {
        if (isValidCodePoint(c)) return;
        throw new IllegalArgumentException("Not a valid Unicode code point: 0x" + Integer.toHexString(c).toUpperCase());
    }

    private static int joinIfPair(char high, char low, char otherwise) {
        return isSurrogatePair(high, low) ? toCodePoint(high, low) : otherwise;
    }

    public static int codePointAt(CharSequence text, int index) {
        char c = text.charAt(index);
        return isHighSurrogate(c) && index + 1 < text.length() ? joinIfPair(c, text.charAt(index + 1), c) : c;
    }

    public static int codePointAt(char[] chars, int index) {
        char c = chars[index];
        return index + 1 < chars.length ? joinIfPair(c, chars[index + 1], c) : c;
    }

    public static int codePointAt(char[] chars, int index, int limit) {
        if (index < 0 || index >= limit || limit > chars.length) throw new IndexOutOfBoundsException();
        return index + 1 < limit ? codePointAt(chars, index) : chars[index];
    }

    public static int codePointBefore(CharSequence text, int index) {
        char c = text.charAt(index - 1);
        return isLowSurrogate(c) && index > 1 ? joinIfPair(text.charAt(index - 2), c, c) : c;
    }

    public static int codePointBefore(char[] chars, int index) {
        char c = chars[index - 1];
        return index > 1 ? joinIfPair(chars[index - 2], c, c) : c;
    }

    public static int codePointBefore(char[] chars, int index, int start) {
        if (start < 0 || index <= start || index > chars.length) throw new IndexOutOfBoundsException();
        return index - 1 > start ? codePointBefore(chars, index) : chars[index - 1];
    }

    public static int codePointCount(CharSequence text, int begin, int end) {
        Objects.checkFromToIndex(begin, end, text.length());
        int count = end - begin;
        for (int i = begin + 1; i < end; i++) {
            if (isSurrogatePair(text.charAt(i - 1), text.charAt(i))) count--;
        }
        return count;
    }

    public static int codePointCount(char[] chars, int offset, int count) {
        return codePointCount(window(chars, offset, count), 0, count);
    }

    public static int offsetByCodePoints(CharSequence text, int index, int offset) {
        int length = text.length();
        if (index < 0 || index > length) throw new IndexOutOfBoundsException();
        for (; offset > 0 && index < length; offset--) index += charCount(codePointAt(text, index));
        for (; offset < 0 && index > 0; offset++) index -= charCount(codePointBefore(text, index));
        if (offset != 0) throw new IndexOutOfBoundsException();
        return index;
    }

    public static int offsetByCodePoints(char[] chars, int start, int count, int index, int offset) {
        return start + offsetByCodePoints(window(chars, start, count), index - start, offset);
    }

    private static String window(char[] chars, int start, int count) {
        if ((start | count) < 0 || count > chars.length - start) throw new IndexOutOfBoundsException();
        return String.valueOf(chars, start, count);
    }

    // Properties

    private static boolean isLatin1(int c) { return c >>> 8 == 0; }

    static boolean hasType(int c, int types) { return (types >> getType(c) & 1) != 0; }

    public static int getType(char c) { return getType((int) c); }

    public static int getType(int c) { return isLatin1(c) ? Latin1.getType(c) : CharacterData.of(c).getType(c); }

    public static boolean isDefined(char c) { return isDefined((int) c); }

    public static boolean isDefined(int c) { return getType(c) != UNASSIGNED; }

    public static boolean isLetter(char c) { return isLetter((int) c); }

    public static boolean isLetter(int c) { return hasType(c, LETTERS); }

    public static boolean isLetterOrDigit(char c) { return isLetterOrDigit((int) c); }

    public static boolean isLetterOrDigit(int c) { return hasType(c, LETTERS | 1 << DECIMAL_DIGIT_NUMBER); }

    public static boolean isDigit(char c) { return isDigit((int) c); }

    public static boolean isDigit(int c) {
        return isLatin1(c) ? c >= '0' && c <= '9' : getType(c) == DECIMAL_DIGIT_NUMBER;
    }

    public static boolean isTitleCase(char c) { return isTitleCase((int) c); }

    public static boolean isTitleCase(int c) { return getType(c) == TITLECASE_LETTER; }

    public static boolean isSpaceChar(char c) { return isSpaceChar((int) c); }

    public static boolean isSpaceChar(int c) { return hasType(c, SEPARATORS); }

    public static boolean isISOControl(char c) { return isISOControl((int) c); }

    public static boolean isISOControl(int c) { return isLatin1(c) && getType(c) == CONTROL; }

    public static boolean isLowerCase(char c) { return isLowerCase((int) c); }

    public static boolean isLowerCase(int c) {
        return isLatin1(c) ? Latin1.isLowerCase(c) : CharacterData.of(c).isLowerCase(c);
    }

    public static boolean isUpperCase(char c) { return isUpperCase((int) c); }

    public static boolean isUpperCase(int c) {
        return isLatin1(c) ? Latin1.isUpperCase(c) : CharacterData.of(c).isUpperCase(c);
    }

    public static boolean isWhitespace(char c) { return isWhitespace((int) c); }

    public static boolean isWhitespace(int c) {
        return isLatin1(c) ? Latin1.isWhitespace(c) : CharacterData.of(c).isWhitespace(c);
    }

    public static boolean isMirrored(char c) { return isMirrored((int) c); }

    public static boolean isMirrored(int c) {
        return isLatin1(c) ? Latin1.isMirrored(c) : CharacterData.of(c).isMirrored(c);
    }

    public static boolean isIdentifierIgnorable(char c) { return isIdentifierIgnorable((int) c); }

    public static boolean isIdentifierIgnorable(int c) {
        return isLatin1(c) ? Latin1.isIdentifierIgnorable(c) : CharacterData.of(c).isIdentifierIgnorable(c);
    }

    public static boolean isJavaIdentifierStart(char c) { return isJavaIdentifierStart((int) c); }

    public static boolean isJavaIdentifierStart(int c) {
        return isLatin1(c) ? Latin1.isJavaIdentifierStart(c) : CharacterData.of(c).isJavaIdentifierStart(c);
    }

    public static boolean isJavaIdentifierPart(char c) { return isJavaIdentifierPart((int) c); }

    public static boolean isJavaIdentifierPart(int c) {
        return isLatin1(c) ? Latin1.isJavaIdentifierPart(c) : CharacterData.of(c).isJavaIdentifierPart(c);
    }

    public static boolean isUnicodeIdentifierStart(char c) { return isUnicodeIdentifierStart((int) c); }

    public static boolean isUnicodeIdentifierStart(int c) {
        return isLatin1(c) ? Latin1.isUnicodeIdentifierStart(c) : CharacterData.of(c).isUnicodeIdentifierStart(c);
    }

    public static boolean isUnicodeIdentifierPart(char c) { return isUnicodeIdentifierPart((int) c); }

    public static boolean isUnicodeIdentifierPart(int c) {
        return isLatin1(c) ? Latin1.isUnicodeIdentifierPart(c) : CharacterData.of(c).isUnicodeIdentifierPart(c);
    }

    public static boolean isAlphabetic(int c) {
        return hasType(c, LETTERS | 1 << LETTER_NUMBER) || !isLatin1(c) && CharacterData.of(c).isOtherAlphabetic(c);
    }

    public static boolean isIdeographic(int c) { return !isLatin1(c) && CharacterData.of(c).isIdeographic(c); }

    public static boolean isEmoji(int c) { return CharacterData.of(c).isEmoji(c); }

    public static boolean isEmojiPresentation(int c) { return CharacterData.of(c).isEmojiPresentation(c); }

    public static boolean isEmojiModifier(int c) { return CharacterData.of(c).isEmojiModifier(c); }

    public static boolean isEmojiModifierBase(int c) { return CharacterData.of(c).isEmojiModifierBase(c); }

    public static boolean isEmojiComponent(int c) { return CharacterData.of(c).isEmojiComponent(c); }

    public static boolean isExtendedPictographic(int c) { return CharacterData.of(c).isExtendedPictographic(c); }

    public static byte getDirectionality(char c) { return getDirectionality((int) c); }

    public static byte getDirectionality(int c) {
        return isLatin1(c) ? Latin1.getDirectionality(c) : CharacterData.of(c).getDirectionality(c);
    }

    public static int getNumericValue(char c) { return getNumericValue((int) c); }

    public static int getNumericValue(int c) {
        return isLatin1(c) ? Latin1.getNumericValue(c) : CharacterData.of(c).getNumericValue(c);
    }

    public static char toLowerCase(char c) { return (char) toLowerCase((int) c); }

    public static int toLowerCase(int c) {
        return isLatin1(c) ? Latin1.toLowerCase(c) : CharacterData.of(c).toLowerCase(c);
    }

    public static char toUpperCase(char c) { return (char) toUpperCase((int) c); }

    public static int toUpperCase(int c) {
        return isLatin1(c) ? Latin1.toUpperCase(c) : CharacterData.of(c).toUpperCase(c);
    }

    public static char toTitleCase(char c) { return (char) toTitleCase((int) c); }

    public static int toTitleCase(int c) {
        return isLatin1(c) ? Latin1.toUpperCase(c) : CharacterData.of(c).toTitleCase(c);
    }

    static int toUpperCaseEx(int c) {
        return c == Latin1.SHARP_S ? ERROR : isLatin1(c) ? Latin1.toUpperCase(c) : CharacterData.of(c).toUpperCaseEx(c);
    }

    static char[] toUpperCaseCharArray(int c) {
        return c == Latin1.SHARP_S ? new char[] {'S', 'S'} : CharacterData.of(c).toUpperCaseCharArray(c);
    }

    public static boolean isJavaLetter(char c) { return isJavaIdentifierStart(c); }

    public static boolean isJavaLetterOrDigit(char c) { return isJavaIdentifierPart(c); }

    public static boolean isSpace(char c) { return " \t\n\f\r".indexOf(c) >= 0; }

    public static int digit(char c, int radix) { return digit((int) c, radix); }

    public static int digit(int c, int radix) {
        return isLatin1(c) ? Latin1.digit(c, radix) : CharacterData.of(c).digit(c, radix);
    }

    public static char forDigit(int digit, int radix) {
        return digit >= 0 && digit < radix && radix >= MIN_RADIX && radix <= MAX_RADIX ? IntegerText.digit(digit) : 0;
    }

    public static String getName(int c) { return UnicodeNames.of(c); }

    public static int codePointOf(String name) { return UnicodeNames.find(name); }

    // The box

    public char charValue() { return value; }

    @Override
    public String toString() { return toString(value); }

    @Override
    public int hashCode() { return hashCode(value); }

    @Override
    public boolean equals(Object other) { return other instanceof Character box && value == box.value; }

    @Override
    public int compareTo(Character anotherCharacter) { return compare(value, anotherCharacter.value); }

    @Override
    public Optional<DynamicConstantDesc<Character>> describeConstable() {
        return Optional.of(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_EXPLICIT_CAST, ConstantDescs.DEFAULT_NAME, ConstantDescs.CD_char, (int) value));
    }
}
