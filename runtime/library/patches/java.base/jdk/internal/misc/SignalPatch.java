package jdk.internal.misc;

import java.util.List;
import jdk.internal.core.Refusal;

/** The VM keeps the signals, as {@code java -Xrs} does. */
final class SignalPatch {
    private static int findSignal0(String name) {
        int index = List.of("HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2",
                "PIPE", "ALRM", "TERM").indexOf(name);
        return index < 0 ? -1 : index + 1;
    }

    private static long handle0(int signal, long handler) {
        Refusal.note("handlers of signals");
        return -1;
    }
}
