package dalvik.system;

import java.nio.ByteBuffer;

public final class InMemoryDexClassLoader extends BaseDexClassLoader {
    public InMemoryDexClassLoader(ByteBuffer dex, ClassLoader parent) { super(new ByteBuffer[] {dex}, parent); }
    public InMemoryDexClassLoader(ByteBuffer[] dex, ClassLoader parent) { super(dex, parent); }
    public InMemoryDexClassLoader(ByteBuffer[] dex, String libraryPath, ClassLoader parent) { super(dex, parent); }
}
