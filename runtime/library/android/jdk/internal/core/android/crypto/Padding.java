package jdk.internal.core.android.crypto;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Locale;
import javax.crypto.NoSuchPaddingException;
import jdk.internal.core.Refusal;

/** The ways to fill a block cipher's last block. */
enum Padding {
    NONE, PKCS7, ZERO_BYTE, ISO10126, ISO7816;

    static Padding named(String name) throws NoSuchPaddingException {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "NOPADDING" -> NONE;
            case "PKCS5PADDING", "PKCS7PADDING" -> PKCS7;
            case "ZEROBYTEPADDING" -> ZERO_BYTE;
            case "ISO10126PADDING", "ISO10126-2PADDING" -> ISO10126;
            // Bouncy Castle fills this one with random bytes too.
            case "X9.23PADDING", "X923PADDING" -> ISO10126;
            case "ISO7816-4PADDING", "ISO9797-1PADDING" -> ISO7816;
            case "TBCPADDING", "WITHCTS", "CTSPADDING", "CS3PADDING" ->
                    throw new NoSuchPaddingException(Refusal.message("the padding " + name));
            default -> throw new NoSuchPaddingException("Padding " + name + " unknown.");
        };
    }

    byte[] filler(int length, SecureRandom random) {
        byte[] filler = new byte[length];
        if (this == PKCS7) Arrays.fill(filler, (byte) length);
        if (this == ISO10126) random.nextBytes(filler);
        if (this == ISO10126) filler[length - 1] = (byte) length;
        if (this == ISO7816) filler[0] = (byte) 0x80;
        return filler;
    }

    /** How many bytes at the end of the text are filler; -1 if they are malformed. */
    int lengthIn(byte[] text, int blockSize) {
        int last = text[text.length - 1] & 0xff, run = 1;
        while (run < blockSize && text[text.length - 1 - run] == (byte) last) run++;
        int zeros = last == 0 ? run : 0;
        return switch (this) {
            case NONE -> 0;
            case PKCS7 -> last > 0 && last <= run ? last : -1;
            case ZERO_BYTE -> zeros;
            case ISO10126 -> last <= blockSize ? last : -1;
            case ISO7816 -> zeros < blockSize && text[text.length - 1 - zeros] == (byte) 0x80 ? zeros + 1 : -1;
        };
    }
}
