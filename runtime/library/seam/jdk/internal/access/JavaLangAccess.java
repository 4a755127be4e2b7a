package jdk.internal.access;

import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.core.Threads;
import jdk.internal.vm.ThreadContainer;

/** What the supported parts of each JDK ask of {@code java.lang}. A call of any other method is a linkage error. */
public interface JavaLangAccess {
    // All releases

    <E extends Enum<E>> E[] getEnumConstantsShared(Class<E> type);

    void setCause(Throwable thrown, Throwable cause);

    String join(String prefix, String suffix, String delimiter, String[] elements, int size);

    String newStringUTF8NoRepl(byte[] bytes, int offset, int length);

    byte[] getBytesUTF8NoRepl(String text);

    ConcurrentHashMap<?, ?> createOrGetClassLoaderValueMap(ClassLoader loader);

    // Releases 17 and 21

    String newStringNoRepl(byte[] bytes, Charset charset) throws CharacterCodingException;

    byte[] getBytesNoRepl(String text, Charset charset) throws CharacterCodingException;

    void inflateBytesToChars(byte[] source, int from, char[] destination, int to, int length);

    int decodeASCII(byte[] source, int from, char[] destination, int to, int length);

    int encodeASCII(char[] source, int from, byte[] destination, int to, int length);

    String fastUUID(long low, long high);

    // Release 21 and later

    int countPositives(byte[] bytes, int offset, int length);

    char getUTF16Char(byte[] bytes, int index);

    Thread currentCarrierThread();

    void start(Thread thread, ThreadContainer container);

    default void parkVirtualThread() { Threads.park(Threads.FOREVER); }

    default void parkVirtualThread(long nanos) { Threads.park(Math.max(nanos, 0)); }

    default void unparkVirtualThread(Thread thread) { Threads.unpark(thread.threadId()); }

    /** There is never a security manager. */
    default boolean allowSecurityManager() { return false; }

    // Release 25

    default String concat(String prefix, Object value, String suffix) { return prefix + value + suffix; }

    int countNonZeroAscii(String text);

    void uncheckedPutCharUTF16(byte[] bytes, int index, int c);

    // Release 25's names for older methods

    default String uncheckedNewStringNoRepl(byte[] bytes, Charset charset) throws CharacterCodingException {
        return newStringNoRepl(bytes, charset);
    }

    default byte[] uncheckedGetBytesNoRepl(String text, Charset charset) throws CharacterCodingException {
        return getBytesNoRepl(text, charset);
    }

    default void uncheckedInflateBytesToChars(byte[] source, int from, char[] destination, int to, int length) {
        inflateBytesToChars(source, from, destination, to, length);
    }

    default int uncheckedDecodeASCII(byte[] source, int from, char[] destination, int to, int length) {
        return decodeASCII(source, from, destination, to, length);
    }

    default int uncheckedEncodeASCII(char[] source, int from, byte[] destination, int to, int length) {
        return encodeASCII(source, from, destination, to, length);
    }

    default int uncheckedCountPositives(byte[] bytes, int offset, int length) {
        return countPositives(bytes, offset, length);
    }

    default char uncheckedGetUTF16Char(byte[] bytes, int index) { return getUTF16Char(bytes, index); }
}
