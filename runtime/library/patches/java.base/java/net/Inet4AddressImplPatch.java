package java.net;

import jdk.internal.core.Refusal;

/** There is no network. */
final class Inet4AddressImplPatch {
    public String getLocalHostName()
            throws UnknownHostException { throw new UnknownHostException(Refusal.message("the name of the host")); }
    public String getHostByAddr(byte[] address)
            throws UnknownHostException { throw new UnknownHostException(Refusal.message("the network")); }

    public InetAddress[] lookupAllHostAddr(String name) throws UnknownHostException {
        if (name.equalsIgnoreCase("localhost")) return new InetAddress[] {InetAddress.getLoopbackAddress()};
        throw new UnknownHostException(name + ": " + Refusal.message("the network"));
    }
}
