package android.content.pm;

import java.util.List;
import jdk.internal.core.android.app.Signers;

/** Who signs an app now, and who did before its key was rotated. */
public final class SigningInfo {
    private final Signers signers = Signers.read();

    SigningInfo() {}

    public boolean hasMultipleSigners() { return signers.current().size() > 1; }
    public boolean hasPastSigningCertificates() { return !signers.history().isEmpty(); }
    public Signature[] getApkContentsSigners() { return wrap(signers.current()); }

    public Signature[] getSigningCertificateHistory() {
        return hasMultipleSigners() ? null : wrap(hasPastSigningCertificates() ? signers.history() : signers.current());
    }

    /** What an app that knows nothing of rotation is told. */
    Signature[] original() {
        return wrap(hasPastSigningCertificates() ? signers.history().subList(0, 1) : signers.current());
    }

    private static Signature[] wrap(List<byte[]> certificates) {
        Signature[] signatures = new Signature[certificates.size()];
        for (int i = 0; i < signatures.length; i++) signatures[i] = new Signature(certificates.get(i));
        return signatures;
    }
}
