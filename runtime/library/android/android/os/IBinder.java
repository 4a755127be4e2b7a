package android.os;

public interface IBinder {
    String getInterfaceDescriptor();
    IInterface queryLocalInterface(String descriptor);
    boolean isBinderAlive();
}
