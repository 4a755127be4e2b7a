import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.InputStreamReader;

/** A program among pipes and signals, for tests/suite/process.rs. */
public class Piped {
    static volatile boolean isLeaving;

    static void hang() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook ran")));
        System.out.println("started");
        Thread.sleep(Long.MAX_VALUE);
    }

    /** The hook lets the main thread end, and waits for it. */
    static void leaveWhenAsked() {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            isLeaving = true;
            while (main.isAlive()) Thread.yield();
            System.err.println("hook ran");
        }));
        System.out.println("started");
        while (!isLeaving) Thread.onSpinWait();
    }

    static void flood(int lines) {
        for (int i = 0; i != lines; i++) System.out.println("x".repeat(999));
    }

    static int one() { return 1; }

    static int descend(int depth) {
        try {
            return descend(depth + 1);
        } catch (StackOverflowError expected) {
            return depth;
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "hang" -> hang();
            case "leave" -> leaveWhenAsked();
            case "flood" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook ran")));
                System.out.println("started");
                flood(-1);
            }
            // A little more than a pipe holds, so that the program ends while its last lines wait.
            case "overfill" -> flood(70);
            case "read" -> System.out.println(System.in.read());
            case "ready" -> {
                System.out.println(System.in.available());
                BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
                int lines = 0;
                while (in.ready() && in.readLine() != null) lines++;
                System.out.println(lines);
            }
            case "mark" -> {
                byte[] bytes = new byte[20_000];
                System.in.mark(bytes.length + 1);
                System.out.println(System.in.read(bytes) + " " + (char) bytes[19_998]);
                System.in.reset();
                System.out.println((char) System.in.read() + " " + System.in.available());
            }
            case "descriptors" -> {
                for (int i = 0; i < 3; i++) System.out.print((char) new FileInputStream(FileDescriptor.in).read());
            }
            case "check" -> {
                System.out.println("lost");
                System.err.println(System.out.checkError());
            }
            default -> System.out.println(descend(0) > 10_000);
        }
    }
}
