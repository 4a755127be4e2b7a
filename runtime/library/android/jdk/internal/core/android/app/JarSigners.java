package jdk.internal.core.android.app;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The certificates of a signed JAR, which is the first scheme for APKs. Each signer has a PKCS #7 file in DER. */
final class JarSigners {
    private static final int FIRST_OPTIONAL = 0xa0;

    private JarSigners() {}

    static List<byte[]> read(String path) throws IOException {
        List<byte[]> found = new ArrayList<>();
        try (ZipFile zip = new ZipFile(path)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                boolean isBlock = name.endsWith(".RSA") || name.endsWith(".DSA") || name.endsWith(".EC");
                if (!isBlock || !name.startsWith("META-INF/")) continue;
                if (zip.getEntry(name.substring(0, name.lastIndexOf('.')) + ".SF") == null) continue;
                found.add(signer(ByteBuffer.wrap(zip.getInputStream(entry).readAllBytes())));
            }
        }
        return found;
    }

    /** The file may hold a whole chain. The signer's certificate is named by its serial number. */
    private static byte[] signer(ByteBuffer file) throws IOException {
        List<ByteBuffer> signedData = parts(part(part(file, 1), 0));
        ByteBuffer serial = part(part(part(signedData.get(signedData.size() - 1), 0), 1), 1);
        for (ByteBuffer certificate : parts(signedData.get(3))) {
            List<ByteBuffer> fields = parts(part(certificate, 0));
            boolean hasVersion = (fields.get(0).get(0) & 0xff) == FIRST_OPTIONAL;
            if (fields.get(hasVersion ? 1 : 0).equals(serial)) return Signers.bytes(certificate);
        }
        throw new IOException("the signer has no certificate");
    }

    private static ByteBuffer part(ByteBuffer value, int index) { return parts(value).get(index); }

    /** The values inside a constructed one, each with its tag and length. */
    private static List<ByteBuffer> parts(ByteBuffer value) {
        List<ByteBuffer> parts = new ArrayList<>();
        ByteBuffer body = value.slice(0, size(value)).position(header(value));
        while (body.hasRemaining()) parts.add(Signers.take(body, size(body.slice())));
        return parts;
    }

    private static int header(ByteBuffer value) { return value.get(1) < 0 ? 2 + (value.get(1) & 0x7f) : 2; }

    private static int size(ByteBuffer value) {
        int length = Math.max(value.get(1), 0);
        for (int at = 2; at < header(value); at++) length = length << 8 | value.get(at) & 0xff;
        if (length < 0) throw new IllegalArgumentException("negative length");
        return Math.addExact(header(value), length);
    }
}
