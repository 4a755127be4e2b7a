package java.math;

final class BigDecimalAndroidPatch {
    /** Newer JDKs do not go through the text. */
    public static BigDecimal valueOf(double value) { return new BigDecimal(Double.toString(value)); }
}
