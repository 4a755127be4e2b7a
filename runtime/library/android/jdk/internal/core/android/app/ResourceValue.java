package jdk.internal.core.android.app;

import jdk.internal.core.Refusal;

/** The value of a resource or of an XML attribute. Only a string has a text. */
public record ResourceValue(int type, int data, String text) {
    public static final int REFERENCE = 1;
    public static final int STRING = 3;
    public static final int FLOAT = 4;
    public static final int DECIMAL = 0x10;
    public static final int HEXADECIMAL = 0x11;
    public static final int BOOLEAN = 0x12;
    public static final int FIRST_COLOR = 0x1c;

    static ResourceValue of(int type, int data, StringPool strings) {
        return new ResourceValue(type, data, type == STRING ? strings.get(data) : null);
    }

    static ResourceValue read(Chunk chunk, int at, StringPool strings) {
        return of(chunk.u8(at + 3), chunk.i32(at + 4), strings);
    }

    public boolean isInteger() { return type >= DECIMAL; }

    /** As Android turns a value of any type into a string. */
    public String asText() {
        return switch (type) {
            case 0 -> null;
            case REFERENCE -> "@" + data;
            case STRING -> text;
            case FLOAT -> Float.toString(Float.intBitsToFloat(data));
            case HEXADECIMAL -> "0x" + Integer.toHexString(data);
            case BOOLEAN -> Boolean.toString(data != 0);
            default -> {
                if (!isInteger()) throw Refusal.of("dimensions and theme attributes as text");
                yield type >= FIRST_COLOR ? "#" + Integer.toHexString(data) : Integer.toString(data);
            }
        };
    }
}
