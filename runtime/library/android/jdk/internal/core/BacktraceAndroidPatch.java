package jdk.internal.core;

import jdk.internal.core.android.Frames;

final class BacktraceAndroidPatch {
    private static native StackTraceElement[] decode$(Object backtrace);

    public static StackTraceElement[] decode(Object backtrace) { return Frames.asOnArt(decode$(backtrace)); }
}
