package android.os;

import java.util.Objects;

/** A service's object, for callers in the same process. There is no other process. */
public class Binder implements IBinder {
    private IInterface owner;
    private String descriptor;

    public void attachInterface(IInterface owner, String descriptor) {
        this.owner = owner;
        this.descriptor = descriptor;
    }

    public String getInterfaceDescriptor() { return descriptor; }
    public IInterface queryLocalInterface(String name) { return Objects.equals(name, descriptor) ? owner : null; }
    public boolean isBinderAlive() { return true; }

    /** No command is ever pending. {@code AsyncTask} calls this after each task. */
    public static final void flushPendingCommands() {}
}
