package java.lang;

final class Utf8AndroidPatch {
    /** An encoded surrogate is malformed from its second byte on, so each of its bytes is replaced. */
    private static int highestAfter(int lead) { return lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf; }
}
