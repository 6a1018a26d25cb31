package org.brokercast.engine.even;

import com.sun.jna.FunctionMapper;
import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.File;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.brokercast.model.MachineException;

/** The system calls that Java lacks. All but the signals are Linux's, and a thread's id of 0 means the calling thread. */
final class Kernel {
    private static final int MASK_WORDS = 64;
    private static final int SCHED_OTHER = 0;
    private static final int SCHED_IDLE = 5;
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int NO_SUCH_THREAD = 3;
    private static final int SIGSTOP = Platform.isLinux() ? 19 : 17;
    private static final int SIGCONT = Platform.isLinux() ? 18 : 19;

    private static final Libc C =
            Native.load(Platform.C_LIBRARY_NAME, Libc.class, Map.of(Library.OPTION_FUNCTION_MAPPER, (FunctionMapper)
                    (library, method) ->
                            method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT)));

    private interface Libc extends Library {
        int schedGetaffinity(int thread, long bytes, long[] mask);

        void schedSetaffinity(int thread, long bytes, long[] mask) throws LastErrorException;

        int schedSetscheduler(int thread, int policy, int[] priority);

        int clockGetcpuclockid(int pid, int[] clock);

        int clockGettime(int clock, long[] time);

        int prctl(int option, Object... values);

        int kill(int pid, int signal);
    }

    private Kernel() {}

    /** Those that the calling thread may run on. */
    static BitSet cores() {
        long[] mask = new long[MASK_WORDS];
        C.schedGetaffinity(0, (long) Long.BYTES * MASK_WORDS, mask);
        return BitSet.valueOf(mask);
    }

    static BitSet only(int core) {
        BitSet cores = new BitSet();
        cores.set(core);
        return cores;
    }

    static void confine(int thread, BitSet cores) {
        try {
            C.schedSetaffinity(thread, (long) Long.BYTES * MASK_WORDS, Arrays.copyOf(cores.toLongArray(), MASK_WORDS));
        } catch (LastErrorException e) {
            if (e.getErrorCode() != NO_SUCH_THREAD) {
                throw new MachineException(
                        "The even cap cannot choose the core of a thread (" + e.getMessage()
                                + "). The broker must run as your own user.",
                        e);
            }
        }
    }

    /** A thread that gives way runs only while its core has nothing else to do. Only root can undo that. */
    static void giveWay(int thread, boolean always) {
        C.schedSetscheduler(thread, always ? SCHED_IDLE : SCHED_OTHER, new int[1]);
    }

    /** Also reaches the threads that start meanwhile. Later ones inherit what was done. */
    static void forEachThread(long pid, IntConsumer action) {
        Set<String> seen = new HashSet<>();
        for (int before = -1; before < seen.size(); ) {
            before = seen.size();
            Stream.ofNullable(new File("/proc/" + pid + "/task").list())
                    .flatMap(Arrays::stream)
                    .filter(seen::add)
                    .mapToInt(Integer::parseInt)
                    .forEach(action);
        }
    }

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

    static void stop(long pid) {
        C.kill((int) pid, SIGSTOP);
    }

    static void resume(long pid) {
        C.kill((int) pid, SIGCONT);
    }
}
