package android.os;

import java.io.Serializable;
import java.util.ArrayList;
import jdk.internal.core.Refusal;

/** Values by name, of all the types that apps pass to each other. */
public final class Bundle extends BaseBundle implements Cloneable, Parcelable {
    public static final Bundle EMPTY = new Bundle();

    public Bundle() {}
    public Bundle(int capacity) {}
    public Bundle(ClassLoader loader) {}
    public Bundle(Bundle other) { putAll(other); }

    public void putAll(Bundle other) { values.putAll(other.values); }

    /** The values are never flattened, so no class is loaded for them. */
    public void setClassLoader(ClassLoader loader) {}

    public void putByte(String key, byte value) { values.put(key, value); }
    public byte getByte(String key) { return getByte(key, (byte) 0); }
    public Byte getByte(String key, byte otherwise) { return get(key, Byte.class, otherwise); }

    public void putChar(String key, char value) { values.put(key, value); }
    public char getChar(String key) { return getChar(key, (char) 0); }
    public char getChar(String key, char otherwise) { return get(key, Character.class, otherwise); }

    public void putShort(String key, short value) { values.put(key, value); }
    public short getShort(String key) { return getShort(key, (short) 0); }
    public short getShort(String key, short otherwise) { return get(key, Short.class, otherwise); }

    public void putFloat(String key, float value) { values.put(key, value); }
    public float getFloat(String key) { return getFloat(key, 0); }
    public float getFloat(String key, float otherwise) { return get(key, Float.class, otherwise); }

    public void putCharSequence(String key, CharSequence value) { values.put(key, value); }
    public CharSequence getCharSequence(String key) { return getCharSequence(key, null); }

    public CharSequence getCharSequence(String key, CharSequence otherwise) {
        return get(key, CharSequence.class, otherwise);
    }

    public void putByteArray(String key, byte[] value) { values.put(key, value); }
    public byte[] getByteArray(String key) { return get(key, byte[].class, null); }
    public void putCharArray(String key, char[] value) { values.put(key, value); }
    public char[] getCharArray(String key) { return get(key, char[].class, null); }
    public void putShortArray(String key, short[] value) { values.put(key, value); }
    public short[] getShortArray(String key) { return get(key, short[].class, null); }
    public void putFloatArray(String key, float[] value) { values.put(key, value); }
    public float[] getFloatArray(String key) { return get(key, float[].class, null); }
    public void putCharSequenceArray(String key, CharSequence[] value) { values.put(key, value); }
    public CharSequence[] getCharSequenceArray(String key) { return get(key, CharSequence[].class, null); }
    public void putBundle(String key, Bundle value) { values.put(key, value); }
    public Bundle getBundle(String key) { return get(key, Bundle.class, null); }
    public void putSerializable(String key, Serializable value) { values.put(key, value); }
    public Serializable getSerializable(String key) { return get(key, Serializable.class, null); }
    public void putStringArrayList(String key, ArrayList<String> value) { values.put(key, value); }
    public ArrayList<String> getStringArrayList(String key) { return get(key, ArrayList.class, null); }
    public void putIntegerArrayList(String key, ArrayList<Integer> value) { values.put(key, value); }
    public ArrayList<Integer> getIntegerArrayList(String key) { return get(key, ArrayList.class, null); }
    public void putParcelable(String key, Parcelable value) { values.put(key, value); }
    public <T extends Parcelable> T getParcelable(String key) { return get(key, Parcelable.class, null); }
    public <T> T getParcelable(String key, Class<T> type) { return get(key, type, null); }
    public void putParcelableArray(String key, Parcelable[] value) { values.put(key, value); }
    public Parcelable[] getParcelableArray(String key) { return get(key, Parcelable[].class, null); }
    public void putParcelableArrayList(String key, ArrayList<? extends Parcelable> value) { values.put(key, value); }
    public <T> ArrayList<T> getParcelableArrayList(String key) { return get(key, ArrayList.class, null); }

    public int describeContents() { return 0; }
    public void writeToParcel(Parcel destination, int flags) { throw Refusal.of("writing a Bundle to a Parcel"); }

    @Override
    public Object clone() { return new Bundle(this); }

    @Override
    public String toString() { return "Bundle[" + values + "]"; }
}
