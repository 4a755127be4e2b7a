package java.net;

/** Addresses can be made and compared. No name but that of the loopback is looked up. */
final class InetAddressPatch {
    private static boolean isIPv4Available() { return true; }
    private static boolean isIPv6Supported() { return false; }
}
