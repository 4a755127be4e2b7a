package jdk.internal.access;

import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.security.AccessControlContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.core.Threads;
import jdk.internal.core.reflect.Members;
import jdk.internal.reflect.ConstantPool;
import jdk.internal.vm.ThreadContainer;
import sun.nio.ch.Interruptible;
import sun.reflect.annotation.AnnotationType;

/** What the supported parts of each JDK ask of {@code java.lang}. A call of any other method is a linkage error. */
public interface JavaLangAccess {
    // All releases

    <E extends Enum<E>> E[] getEnumConstantsShared(Class<E> type);

    void setCause(Throwable thrown, Throwable cause);

    String join(String prefix, String suffix, String delimiter, String[] elements, int size);

    String newStringUTF8NoRepl(byte[] bytes, int offset, int length);

    byte[] getBytesUTF8NoRepl(String text);

    ConcurrentHashMap<?, ?> createOrGetClassLoaderValueMap(ClassLoader loader);

    void blockedOn(Interruptible channel);
    void registerShutdownHook(int slot, boolean mayBeLate, Runnable hook);

    /** Ours: has the current thread run something as it ends. */
    void atThreadExit(Runnable action);

    default Thread newThreadWithAcc(Runnable task, AccessControlContext context) { return new Thread(task); }

    // The VM keeps annotations in a form of its own. The patches of their parsers fetch that, and ignore these.

    default ConstantPool getConstantPool(Class<?> type) { return null; }
    default byte[] getRawClassAnnotations(Class<?> type) { return null; }
    default byte[] getRawClassTypeAnnotations(Class<?> type) { return null; }
    default byte[] getRawExecutableTypeAnnotations(Executable member) { return null; }

    default AnnotationType getAnnotationType(Class<?> type) { return (AnnotationType) Members.of(type).annotationType; }

    /** Any two that are made for one class are alike. */
    default boolean casAnnotationType(Class<?> type, AnnotationType expected, AnnotationType fresh) {
        Members.of(type).annotationType = fresh;
        return true;
    }

    default Map<Class<? extends Annotation>, Annotation> getDeclaredAnnotationMap(Class<?> type) {
        Map<Class<? extends Annotation>, Annotation> all = new LinkedHashMap<>();
        for (Annotation annotation : type.getDeclaredAnnotations()) all.put(annotation.annotationType(), annotation);
        return all;
    }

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

    void unparkVirtualThread(Thread thread);

    /** There is never a security manager. */
    default boolean allowSecurityManager() { return false; }

    // Release 25

    default String concat(String prefix, Object value, String suffix) { return prefix + value + suffix; }

    default InputStream initialSystemIn() { return System.in; }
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
