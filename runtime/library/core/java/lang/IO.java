package java.lang;

import java.io.IOError;
import java.io.IOException;

/** Lines of text on the standard streams. */
public final class IO {
    private IO() {}

    public static void print(Object value) {
        System.out.print(value);
        System.out.flush();
    }

    public static void println(Object value) { System.out.println(value); }

    public static void println() { System.out.println(); }

    public static String readln(String prompt) {
        print(prompt);
        return readln();
    }

    public static String readln() {
        StringBuilder bytes = new StringBuilder();
        try {
            int b;
            while ((b = System.in.read()) != '\n' && b != -1) bytes.append((char) b);
            if (b == -1 && bytes.isEmpty()) return null;
        } catch (IOException failure) {
            throw new IOError(failure);
        }
        String line = new String(bytes.toString().value);
        return line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
    }
}
