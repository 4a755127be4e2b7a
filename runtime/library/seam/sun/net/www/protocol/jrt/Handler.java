package sun.net.www.protocol.jrt;

import jdk.internal.core.BytesHandler;
import jdk.internal.core.Modules;

/** Reads the JDK's own files, from the image that the VM has open. */
public class Handler extends BytesHandler {
    @Override protected byte[] read(String module, String path) { return Modules.read(module, path); }
}
