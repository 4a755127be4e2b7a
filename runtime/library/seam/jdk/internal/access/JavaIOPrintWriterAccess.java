package jdk.internal.access;

/** JDK 21 registers one, which only its own {@code Throwable} would use. */
public interface JavaIOPrintWriterAccess {}
