import android.os.*;
import android.util.*;
import java.util.*;

/** What rests on Android's native code. The argument picks what it prints. */
public class Services {

    public static void main(String[] topic) throws Exception {
        Services.class.getDeclaredMethod(topic[0]).invoke(null);
    }

    static void build() { print(Build.VERSION.SDK_INT, Build.MODEL, Build.FINGERPRINT); }

    static void messages() throws InterruptedException {
        HandlerThread worker = new HandlerThread("worker");
        worker.start();
        Handler handler = new Handler(worker.getLooper(), message -> {
            print(Thread.currentThread().getName(), message.what);
            return true;
        });
        Handler main = new Handler(Looper.getMainLooper());
        handler.post(() -> {
            long now = SystemClock.uptimeMillis();
            handler.sendEmptyMessageAtTime(4, now + 20);
            for (int what : new int[] {2, 9, 3}) handler.sendEmptyMessageAtTime(what, now);
            handler.sendMessageAtFrontOfQueue(handler.obtainMessage(1));
            handler.removeMessages(9);
            handler.sendEmptyMessageDelayed(9, 3_600_000);
            Runnable last = () -> print("waited", SystemClock.uptimeMillis() >= now + 20, worker.quitSafely());
            handler.postAtTime(last, now + 20);
            main.post(() -> print(Thread.currentThread().getName()));
        });
        worker.join();
        print(handler.sendEmptyMessage(5), Looper.myLooper() == Looper.getMainLooper());
        main.post(() -> System.exit(0));
        Looper.loop();
    }

    static void containers() {
        SparseArray<String> sparse = new SparseArray<>();
        for (int key : new int[] {5, -1, 9, 3, 7, 5}) sparse.put(key, "v" + sparse.size());
        SparseArray<String> copy = sparse.clone();
        sparse.remove(3);
        print(sparse, copy.size(), sparse.keyAt(1), sparse.indexOfKey(6));
        Bundle bundle = new Bundle();
        bundle.putInt("b", 1);
        bundle.putString("a", "x");
        bundle.putParcelable("c", new Bundle(bundle));
        print(bundle, bundle.getLong("b", -1), bundle.getBundle("c").size());
        Binder binder = new Binder();
        binder.attachInterface(() -> binder, "own");
        print(binder.queryLocalInterface("own").asBinder() == binder, binder.queryLocalInterface("other"));
        Parcel parcel = Parcel.obtain();
        parcel.writeString("ab");
        parcel.writeByteArray(new byte[] {7});
        parcel.writeLong(-2);
        parcel.setDataPosition(0);
        print(HexFormat.of().formatHex(parcel.marshall()));
        print(parcel.readString(), parcel.createByteArray()[0], parcel.readLong(), parcel.readInt());
    }

    static void print(Object... values) { System.out.println(Arrays.toString(values)); }
}
