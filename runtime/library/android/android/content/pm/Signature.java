package android.content.pm;

import java.util.Arrays;
import java.util.HexFormat;

/** A signer's certificate, in DER. */
public class Signature {
    private final byte[] certificate;

    public Signature(byte[] certificate) { this.certificate = certificate.clone(); }
    public Signature(String hex) { certificate = HexFormat.of().parseHex(hex); }

    public byte[] toByteArray() { return certificate.clone(); }
    public String toCharsString() { return HexFormat.of().formatHex(certificate); }
    public char[] toChars() { return toCharsString().toCharArray(); }

    @Override
    public boolean equals(Object other) {
        return other instanceof Signature that && Arrays.equals(certificate, that.certificate);
    }

    @Override
    public int hashCode() { return Arrays.hashCode(certificate); }
}
