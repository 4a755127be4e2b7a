package jdk.internal.core.android.crypto;

import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;

/** The RSA signatures that the JDK has only under other names: PSS with a named digest, and those without a digest. */
final class RsaSignature extends SignatureSpi {
    private final Signature engine;

    RsaSignature(String algorithm) throws GeneralSecurityException {
        engine = Signature.getInstance(algorithm.endsWith("/PSS") ? "RSASSA-PSS" : algorithm);
        if (!algorithm.endsWith("/PSS")) return;
        String digest = "SHA-" + algorithm.substring("SHA".length(), algorithm.indexOf("with"));
        int saltLength = MessageDigest.getInstance(digest).getDigestLength();
        engine.setParameter(new PSSParameterSpec(digest, "MGF1", new MGF1ParameterSpec(digest), saltLength, 1));
    }

    @Override
    protected void engineInitVerify(PublicKey key) throws InvalidKeyException { engine.initVerify(key); }

    @Override
    protected void engineInitSign(PrivateKey key) throws InvalidKeyException { engine.initSign(key); }

    @Override
    protected void engineUpdate(byte input) throws SignatureException { engine.update(input); }

    @Override
    protected void engineUpdate(byte[] input, int offset, int length) throws SignatureException {
        engine.update(input, offset, length);
    }

    @Override
    protected byte[] engineSign() throws SignatureException { return engine.sign(); }

    @Override
    protected boolean engineVerify(byte[] signature) throws SignatureException { return engine.verify(signature); }

    @Override
    protected void engineSetParameter(AlgorithmParameterSpec parameters) throws InvalidAlgorithmParameterException {
        engine.setParameter(parameters);
    }

    @Override
    protected AlgorithmParameters engineGetParameters() { return engine.getParameters(); }

    @Override
    protected void engineSetParameter(String name, Object value) { engine.setParameter(name, value); }

    @Override
    protected Object engineGetParameter(String name) { return engine.getParameter(name); }
}
