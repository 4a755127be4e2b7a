package java.net;

/** The native of release 17. */
final class InetAddressImplFactoryPatch {
    static boolean isIPv6Supported() { return false; }
}
