package android.graphics;

import java.util.Locale;

/** Colors that are packed into an int, as alpha, red, green and blue from the top. */
public class Color {
    public static final int BLACK = 0xff000000;
    public static final int WHITE = 0xffffffff;
    public static final int TRANSPARENT = 0;

    private Color() {}

    public static int alpha(int color) { return color >>> 24; }
    public static int red(int color) { return color >> 16 & 0xff; }
    public static int green(int color) { return color >> 8 & 0xff; }
    public static int blue(int color) { return color & 0xff; }
    public static int rgb(int red, int green, int blue) { return argb(0xff, red, green, blue); }

    public static int argb(int alpha, int red, int green, int blue) {
        return alpha << 24 | red << 16 | green << 8 | blue;
    }

    public static int parseColor(String text) {
        if (text.charAt(0) != '#') return BLACK | named(text.toLowerCase(Locale.ROOT));
        int color = (int) Long.parseLong(text.substring(1), 16);
        if (text.length() != 7 && text.length() != 9) throw new IllegalArgumentException("Unknown color");
        return text.length() == 7 ? BLACK | color : color;
    }

    private static int named(String name) {
        return switch (name) {
            case "black" -> 0;
            case "darkgray", "darkgrey" -> 0x444444;
            case "gray", "grey" -> 0x888888;
            case "lightgray", "lightgrey" -> 0xcccccc;
            case "silver" -> 0xc0c0c0;
            case "white" -> 0xffffff;
            case "red" -> 0xff0000;
            case "green", "lime" -> 0x00ff00;
            case "blue" -> 0x0000ff;
            case "yellow" -> 0xffff00;
            case "cyan", "aqua" -> 0x00ffff;
            case "magenta", "fuchsia" -> 0xff00ff;
            case "maroon" -> 0x800000;
            case "navy" -> 0x000080;
            case "olive" -> 0x808000;
            case "purple" -> 0x800080;
            case "teal" -> 0x008080;
            default -> throw new IllegalArgumentException("Unknown color");
        };
    }
}
