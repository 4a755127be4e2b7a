package jdk.internal.access;

/** JDK 17 and 21 register one, which only a security manager would use. */
public interface JavaIOFilePermissionAccess {}
