package jdk.internal.access;

/** The JDK asks this before it logs a security event, since a logger could need the JAR that is being opened. */
public interface JavaUtilJarAccess {
    boolean isInitializing();
}
