package java.net;

abstract class URLStreamHandlerAndroidPatch {
    /** URLs are compared by their hosts' names, with no lookup. */
    protected InetAddress getHostAddress(URL url) { return null; }
}
