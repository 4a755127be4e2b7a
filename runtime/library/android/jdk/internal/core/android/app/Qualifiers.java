package jdk.internal.core.android.app;

import java.util.Locale;

/** The configuration that a variant of the resources is for, as in the folder name {@code values-fr-v21}. */
record Qualifiers(Chunk variant) {
    static final int UNFIT = -1;

    private static final int START = 20;
    private static final int LANGUAGE = START + 8;
    private static final int REGION = START + 10;
    private static final int SDK = START + 24;
    private static final int SCRIPT = START + 36;

    /** How well the locale and the version fit. Higher is better, and 0 is left for the caller's last resort. */
    int rank() {
        Locale locale = Locale.getDefault();
        String language = letters(LANGUAGE), region = letters(REGION);
        int sdk = variant.u16(SDK);
        boolean fits = (language.isEmpty() || language.equals(locale.getLanguage())) && sdk <= Device.sdk()
                && (region.isEmpty() || region.equals(locale.getCountry()));
        return fits ? 1 + sdk + (language.isEmpty() ? 0 : 1 << 17) + (region.isEmpty() ? 0 : 1 << 16) : UNFIT;
    }

    /** Whether there is a qualifier other than the locale and the version. */
    boolean describeDevice() {
        for (int at = START + 4; at < START + Math.min(variant.i32(START), 52); at += 4) {
            boolean isKnown = at == LANGUAGE || at == SDK || at >= SCRIPT && at < SCRIPT + 12;
            if (!isKnown && variant.i32(at) != 0) return true;
        }
        return false;
    }

    private String letters(int at) {
        return variant.u16(at) == 0 ? "" : "" + (char) variant.u8(at) + (char) variant.u8(at + 1);
    }
}
