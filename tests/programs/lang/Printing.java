import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** What a PrintStream does to the stream beneath it. */
public class Printing {
    static class Spy extends OutputStream {
        public void write(int b) { System.out.print(b + " "); }

        public void write(byte[] bytes, int offset, int length) {
            for (int i = 0; i < length; i++) System.out.print(bytes[offset + i] + (i + 1 < length ? "," : " "));
        }

        public void flush() { System.out.print("flush "); }

        public void close() { System.out.println("close"); }
    }

    static void use(PrintStream stream) {
        stream.println("ab");
        stream.println(7);
        stream.println((Object) null);
        stream.print("c\nd");
        stream.print('\ud83d');
        stream.close();
        System.out.print(stream.checkError());
        stream.print("");
        System.out.println(" " + stream.checkError());
    }

    public static void main(String[] args) throws IOException {
        use(new PrintStream(new Spy()));
        use(new PrintStream(new Spy(), true));
        use(new PrintStream(new Spy()) {
            @Override
            public void print(int value) { print("int"); }
        });

        // This charset must be switched back to ASCII at the end.
        try (PrintStream japanese = new PrintStream(new Spy(), false, "ISO-2022-JP")) {
            japanese.print("\u3042");
        }

        PrintStream interrupted = new PrintStream(new OutputStream() {
            public void write(int b) throws IOException { throw new InterruptedIOException(); }
        });
        interrupted.print("a");
        System.out.println(interrupted.checkError() + " " + Thread.interrupted());
    }
}
