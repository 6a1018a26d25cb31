package org.brokercast.engine.even;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.util.Locale;
import java.util.Map;

/** The system calls that Java lacks. All but the signals are Linux's. */
final class Kernel {
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int SIGSTOP = Platform.isLinux() ? 19 : 17;
    private static final int SIGCONT = Platform.isLinux() ? 18 : 19;

    private static final Libc C =
            Native.load(Platform.C_LIBRARY_NAME, Libc.class, Map.of(Library.OPTION_FUNCTION_MAPPER, (FunctionMapper)
                    (library, method) ->
                            method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT)));

    private interface Libc extends Library {
        int clockGetcpuclockid(int pid, int[] clock);

        int clockGettime(int clock, long[] time);

        int prctl(int option, Object... values);

        int kill(int pid, int signal);
    }

    private Kernel() {}

    /** Without this, each sleep of the calling thread may last 50 µs longer. */
    static void wakePunctually() {
        C.prctl(PR_SET_TIMERSLACK, 1L);
    }

    /** Whether {@link #cpuNanos} can be read. */
    static boolean tellsCpuTime() {
        return Platform.isLinux();
    }

    /** The CPU time of all threads of a process, or 0 where it is gone. */
    static long cpuNanos(long pid) {
        int[] clock = new int[1];
        long[] time = new long[2];
        return C.clockGetcpuclockid((int) pid, clock) == 0 && C.clockGettime(clock[0], time) == 0
                ? time[0] * 1_000_000_000 + time[1]
                : 0;
    }

    /** False where the process is gone, or is another user's. */
    static boolean stop(long pid) {
        return C.kill((int) pid, SIGSTOP) == 0;
    }

    static boolean resume(long pid) {
        return C.kill((int) pid, SIGCONT) == 0;
    }
}
