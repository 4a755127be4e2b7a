import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.FileSystem;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.jar.*;
import java.util.zip.*;

/** Files of every kind, in a temporary folder. */
public class FileWork {
    static Path top;

    static void show(String what, Callable<?> step) {
        Object result;
        try {
            result = step.call();
        } catch (Throwable thrown) {
            result = thrown;
        }
        System.out.println(what + ": " + String.valueOf(result).replace(top.toString(), "TOP"));
    }

    public static void main(String[] args) throws Exception {
        top = Files.createTempDirectory("work").toRealPath();
        Path text = Files.writeString(Files.createDirectories(top.resolve("a/b")).resolve("text"), "one\ntwo\n");
        File file = text.toFile();
        try (Writer out = new FileWriter(file, true)) {
            out.write("three\n");
        }
        show("lines", () -> Files.readAllLines(text) + " " + file.length() + " " + file.isFile() + " "
                + file.getParentFile().isDirectory());
        show("missing", () -> new FileInputStream(top + "/none"));
        show("missing too", () -> Files.size(top.resolve("none")));
        show("folder", () -> new FileInputStream(top.toFile()));
        show("exists", () -> Files.createFile(text));
        show("not empty", () -> { Files.delete(top.resolve("a")); return null; });
        try (FileInputStream in = new FileInputStream(file)) {
            show("stream", () -> in.skip(4) + " " + in.available() + " " + in.read() + " " + in.readAllBytes().length
                    + " " + in.read());
        }
        try (RandomAccessFile random = new RandomAccessFile(top + "/random", "rw")) {
            random.seek(8);
            random.writeLong(42);
            random.setLength(20);
            random.seek(8);
            show("random", () -> random.readLong() + " " + random.getFilePointer() + " " + random.length());
        }
        try (FileChannel channel = FileChannel.open(top.resolve("random"), READ, WRITE); FileLock lock =
                channel.lock()) {
            show("locked", () -> lock.isValid() + " " + channel.tryLock());
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 4, 5000);
            mapped.putInt(0, 7);
            mapped.force();
            ByteBuffer[] parts = {ByteBuffer.allocateDirect(4), ByteBuffer.allocate(4)};
            show("mapped", () -> mapped.getLong(4) + " " + channel.read(parts) + " " + parts[1].getInt(0) + " "
                    + channel.size());
            try (FileChannel copy = FileChannel.open(top.resolve("copy"), CREATE, WRITE)) {
                show("transfer", () -> channel.transferTo(0, 100, copy) + " " + copy.truncate(50).size());
            }
        }
        Files.setLastModifiedTime(text, FileTime.fromMillis(1_000_000));
        Files.setPosixFilePermissions(text, PosixFilePermissions.fromString("rw-r-----"));
        Path moved = Files.move(Files.copy(text, top.resolve("kept"), StandardCopyOption.COPY_ATTRIBUTES),
                top.resolve("moved"));
        show("attributes", () -> moved.toFile().lastModified() + " "
                + PosixFilePermissions.toString(Files.getPosixFilePermissions(moved)));
        Path link = Files.createSymbolicLink(top.resolve("link"), Path.of("a/b"));
        show("link", () -> Files.readSymbolicLink(link) + " " + link.resolve("..").toRealPath() + " "
                + new File(top + "/link/x").getCanonicalPath());
        show("space", () -> Files.getFileStore(top).getTotalSpace() > 0 && top.toFile().getUsableSpace() > 0);

        Path jar = top.resolve("made.jar");
        try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
            Files.writeString(zip.getPath("inside.txt"), "zipped ".repeat(100));
        }
        try (JarFile opened = new JarFile(jar.toFile())) {
            show("jar", () -> opened.getInputStream(opened.getEntry("inside.txt")).readAllBytes().length);
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            show("url", () -> loader.getResource("inside.txt") + " "
                    + loader.getResource("inside.txt").openStream().read());
        }
        ByteBuffer packed = ByteBuffer.allocateDirect(100);
        Deflater deflater = new Deflater();
        deflater.setInput(ByteBuffer.allocateDirect(1000));
        deflater.finish();
        CRC32 sum = new CRC32();
        show("direct", () -> { deflater.deflate(packed); sum.update(packed.flip()); return sum.getValue(); });
        show("own class", () -> new URL(FileWork.class.getResource("FileWork.class").toString()).openStream().read());
        show("JDK class", () -> Object.class.getResource("Object.class") + " "
                + Files.size(Path.of(URI.create("jrt:/java.base/module-info.class"))) / 100_000);

        Thread.currentThread().interrupt();
        show("interrupted", () -> FileChannel.open(text).read(ByteBuffer.allocate(1)));
        Thread.interrupted();
        try (var all = Files.walk(top)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                show("deleted", () -> path + " " + path.toFile().delete());
            }
        }
    }
}
