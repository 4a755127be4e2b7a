package java.math;

/** The inner step of a modular power, which the VM does on 64-bit words. The length is even, and at most 512. */
final class BigIntegerPatch {
    private static int[] implMontgomeryMultiply(int[] a, int[] b, int[] modulus, int length, long inverse, int[] out) {
        montgomeryProduct(a, b, modulus, length, inverse, out);
        return out;
    }

    private static int[] implMontgomerySquare(int[] a, int[] modulus, int length, long inverse, int[] out) {
        return implMontgomeryMultiply(a, a, modulus, length, inverse, out);
    }

    private static native void montgomeryProduct(int[] a, int[] b, int[] modulus, int length, long inverse, int[] out);
}
