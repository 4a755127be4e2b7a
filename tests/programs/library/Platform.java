import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The parts of java.lang that lean on the JDK: names of characters, versions, system loggers and descriptors. */
public class Platform {
    static void show(Callable<?> question) {
        try {
            System.out.println(question.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName());
        }
    }

    static void names() {
        for (int c : new int[] {'a', 0, 0xe9, 0x4e2d, 0xd800, 0x1f600, 0x378, -1}) show(() -> Character.getName(c));
        for (String name : List.of(" digit one ", "CJK UNIFIED IDEOGRAPHS 4E2D", "BASIC LATIN 41", "no such thing")) {
            show(() -> Character.codePointOf(name));
        }
        show(() -> "1".matches("\\N{DIGIT ONE}"));
    }

    static void versions() {
        for (String text : "17 17.0.2+8 9.1.2.3-ea+0-a.b 9+-x 9-ea-x 9.0 09 9+ 9-ea+-x 9.x".split(" ")) {
            show(() -> {
                Runtime.Version version = Runtime.Version.parse(text);
                return List.of(version, version.version(), version.update(), version.pre(), version.build(), version.optional());
            });
        }
        show(() -> Stream.of("10 9.1 9+2 9+10 9 9-ea 9-10 9-2 9+2-x".split(" ")).map(Runtime.Version::parse).sorted().toList());
        show(() -> Runtime.version().compareTo(Runtime.Version.parse("11")) > 0);
        show(() -> Runtime.Version.parse("9+1-a").equalsIgnoreOptional(Runtime.Version.parse("9+1-b")));
        show(() -> Runtime.Version.parse("9+1-a").equals(Runtime.Version.parse("9+1-b")));
    }

    static void loggers() {
        Logger backing = Logger.getLogger("shop");
        backing.setUseParentHandlers(false);
        backing.addHandler(new Handler() {
            public void publish(LogRecord record) {
                System.out.println(record.getLevel() + " " + record.getMessage() + " " + record.getThrown());
            }

            public void flush() {}

            public void close() {}
        });
        System.Logger logger = System.getLogger("shop");
        logger.log(Level.DEBUG, () -> "unheard");
        logger.log(Level.INFO, "open");
        logger.log(Level.WARNING, List.of(1));
        logger.log(Level.ERROR, () -> "closed", new IllegalStateException("fire"));
        System.out.println(logger.getName() + " " + backing.getName() + " " + logger.isLoggable(Level.TRACE));
    }

    public static void main(String[] args) {
        names();
        versions();
        loggers();
        show(() -> String[].class.describeConstable().get().descriptorString());
    }
}
