package sun.net.www.protocol.resource;

import jdk.internal.core.BytesHandler;
import jdk.internal.core.Resources;

/** Reads the files of inputs that are no archive or folder on disk. The JDK finds it by its package's name. */
public class Handler extends BytesHandler {
    @Override
    protected byte[] read(String source, String path) {
        return source.matches("[0-9]{1,9}") ? Resources.read(path, Integer.parseInt(source)) : null;
    }
}
