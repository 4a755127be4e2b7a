/** Each copy reads all elements of an array that escape analysis removes, so their values share most of their parts. */
public class Tangle {
    static int shuffle(int i, int j, int k) {
        int[] a = {i, j, k, 7};
        i &= 3;
        j &= 3;
        k &= 3;
        a[i] = a[j]; a[j] = a[k]; a[k] = a[i]; a[i] = a[j]; a[j] = a[k]; a[k] = a[i];
        a[i] = a[j]; a[j] = a[k]; a[k] = a[i]; a[i] = a[j]; a[j] = a[k]; a[k] = a[i];
        a[i] = a[j]; a[j] = a[k]; a[k] = a[i]; a[i] = a[j]; a[j] = a[k]; a[k] = a[i];
        return a[i];
    }

    public static void main(String[] args) {
        System.out.println(shuffle(1, 2, 3));
    }
}
