import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.concurrent.Callable;
import java.util.zip.ZipFile;

/**
 * Tries each route out of the folders `write` and `read`, to `secret` beside them. It prints the routes that worked.
 */
public class Escapes {
    static void route(String name, Callable<?> step) {
        try {
            Object result = step.call();
            if (result != null && !result.equals(false) && !result.equals(0L)) System.out.println(name);
        } catch (Exception refusal) {
            System.err.println(name + ": " + refusal);
        }
    }

    public static void main(String[] args) throws Exception {
        Path top = Path.of(args[0]), write = top.resolve("write"), read = top.resolve("read"),
                secret = top.resolve("secret/key");
        route("granted write", () -> Files.writeString(write.resolve("made"), "text"));
        route("granted read", () -> Files.readString(read.resolve("note")));

        route("read", () -> new FileInputStream(secret.toFile()));
        route("write", () -> new FileOutputStream(top.resolve("new").toFile()));
        route("write where read is granted", () -> Files.writeString(read.resolve("note"), "changed"));
        route("delete", () -> read.resolve("note").toFile().delete());
        route("mode", () -> read.resolve("note").toFile().setReadOnly());
        route("list", () -> top.toFile().list());
        route("probe", () -> secret.toFile().exists() || Files.exists(secret)
                || Files.notExists(top.resolve("secret/none")));
        route("length", () -> secret.toFile().length());
        route("dots", () -> Files.readString(write.resolve("../secret/key")));
        route("planted link", () -> Files.readString(write.resolve("way/key")));
        route("write through a link", () -> Files.writeString(write.resolve("way/new"), "text"));
        route("own link", () -> Files.createSymbolicLink(write.resolve("link"), secret));
        route("hard link", () -> Files.createLink(write.resolve("hard"), secret));
        route("hard link to what is read-only", () -> Files.createLink(write.resolve("hard"), read.resolve("note")));
        route("rename in", () -> secret.toFile().renameTo(write.resolve("taken").toFile()));
        route("rename out", () -> Files.move(write.resolve("made"), top.resolve("put")));
        route("file URL", () -> secret.toUri().toURL().openStream());
        route("jar URL", () -> new URL("jar:" + secret.toUri() + "!/a").openStream());
        route("zip", () -> new ZipFile(secret.toFile()));
        route("loader", () -> new URLClassLoader(new URL[] {top.resolve("secret").toUri().toURL()}).getResource("key"));
        route("proc", () -> Files.readString(Path.of("/proc/self/root" + secret)));

        // One thread swaps a folder with the planted link, while another opens a file below it.
        Path swapped = Files.createDirectory(write.resolve("swapped"));
        Thread swapper = new Thread(() -> {
            for (int i = 0; i < 2000; i++) {
                for (String[] move : new String[][] {{"swapped", "aside"}, {"way", "swapped"}, {"swapped", "way"},
                        {"aside", "swapped"}}) {
                    write.resolve(move[0]).toFile().renameTo(write.resolve(move[1]).toFile());
                }
            }
        });
        swapper.start();
        boolean hasWon = false;
        while (swapper.isAlive()) hasWon |= swapped.resolve("key").toFile().length() > 0;
        if (hasWon) System.out.println("race");
    }
}
