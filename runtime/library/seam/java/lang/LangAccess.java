package java.lang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.access.JavaLangAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.vm.ThreadContainer;
import sun.nio.ch.Interruptible;

/** Opens {@code java.lang} to the JDK's classes. */
final class LangAccess implements JavaLangAccess {
    static {
        SharedSecrets.setJavaLangAccess(new LangAccess());
    }

    @Override
    public <E extends Enum<E>> E[] getEnumConstantsShared(Class<E> type) { return type.getEnumConstantsShared(); }

    @Override
    public void setCause(Throwable thrown, Throwable cause) { thrown.setCause(cause); }

    @Override
    public synchronized ConcurrentHashMap<?, ?> createOrGetClassLoaderValueMap(ClassLoader loader) {
        if (loader.values == null) loader.values = new ConcurrentHashMap<>();
        return loader.values;
    }

    @Override
    public String join(String prefix, String suffix, String delimiter, String[] elements, int size) {
        StringBuilder joined = new StringBuilder(prefix);
        for (int i = 0; i < size; i++) joined.append(i == 0 ? "" : delimiter).append(elements[i]);
        return joined.append(suffix).toString();
    }

    @Override
    public String newStringUTF8NoRepl(byte[] bytes, int offset, int length) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length)).toString();
        } catch (CharacterCodingException malformed) {
            throw new IllegalArgumentException("malformed input", malformed);
        }
    }

    @Override
    public byte[] getBytesUTF8NoRepl(String text) {
        try {
            return getBytesNoRepl(text, UTF_8);
        } catch (CharacterCodingException malformed) {
            throw new IllegalArgumentException("malformed input", malformed);
        }
    }

    @Override
    public String newStringNoRepl(byte[] bytes, Charset charset) throws CharacterCodingException {
        if (charset == ISO_8859_1) return new String(bytes, Chars.LATIN1);
        return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }

    @Override
    public byte[] getBytesNoRepl(String text, Charset charset) throws CharacterCodingException {
        return TextCodec.encode(text, charset, CodingErrorAction.REPORT);
    }

    @Override
    public void inflateBytesToChars(byte[] source, int from, char[] destination, int to, int length) {
        Chars.getChars(source, Chars.LATIN1, from, destination, to, length);
    }

    @Override
    public int decodeASCII(byte[] source, int from, char[] destination, int to, int length) {
        int count = countPositives(source, from, length);
        inflateBytesToChars(source, from, destination, to, count);
        return count;
    }

    @Override
    public int encodeASCII(char[] source, int from, byte[] destination, int to, int length) {
        int count = 0;
        for (; count < length && source[from + count] < 0x80; count++) {
            destination[to + count] = (byte) source[from + count];
        }
        return count;
    }

    @Override
    public String fastUUID(long low, long high) {
        StringBuilder text = new StringBuilder(36).append(sixteenDigits(high)).append(sixteenDigits(low));
        return text.insert(20, '-').insert(16, '-').insert(12, '-').insert(8, '-').toString();
    }

    @Override
    public int countPositives(byte[] bytes, int offset, int length) { return Utf8.asciiPrefix(bytes, offset, length); }

    @Override
    public char getUTF16Char(byte[] bytes, int index) { return Chars.getWide(bytes, index); }

    @Override
    public Thread currentCarrierThread() { return Thread.currentThread(); }

    @Override
    public void start(Thread thread, ThreadContainer container) { thread.start(container); }

    @Override
    public int countNonZeroAscii(String text) {
        int count = 0;
        while (count < text.length() && text.charAt(count) != 0 && text.charAt(count) < 0x80) count++;
        return count;
    }

    @Override
    public void uncheckedPutCharUTF16(byte[] bytes, int index, int c) { Chars.putWide(bytes, index, c); }

    @Override public void unparkVirtualThread(Thread thread) { thread.unparkVirtual(); }
    @Override public void blockedOn(Interruptible channel) { Thread.currentThread().blocker = channel; }

    /** Only {@code File.deleteOnExit} comes here, since there is no console. */
    @Override public void registerShutdownHook(int slot, boolean mayBeLate, Runnable hook) { Shutdown.last = hook; }

    @Override
    public void atThreadExit(Runnable action) {
        Runnable earlier = Thread.currentThread().atExit;
        Thread.currentThread().atExit = earlier == null ? action : () -> {
            earlier.run();
            action.run();
        };
    }

    private static String sixteenDigits(long number) {
        String digits = Long.toHexString(number);
        return "0".repeat(16 - digits.length()).concat(digits);
    }
}
