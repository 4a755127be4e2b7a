package android.os;

/** An object that can be written to a parcel. */
public interface Parcelable {
    interface Creator<T> {
        T createFromParcel(Parcel source);
        T[] newArray(int size);
    }

    interface ClassLoaderCreator<T> extends Creator<T> {
        T createFromParcel(Parcel source, ClassLoader loader);
    }

    int describeContents();
    void writeToParcel(Parcel destination, int flags);
}
