package org.brokercast.engine.even;

import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.CapKind;
import org.brokercast.model.recording.Setup;

/** A core that a program and its rival have to themselves. Our own threads keep off it until it is given back. */
final class SpareCore {
    /** A slicer's process is named after the core that it holds, so that every run on the machine can see which are taken. */
    private static final String NAME = "even-cap-";

    private static final Duration PATIENCE = Duration.ofSeconds(4);
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);
    private static final BitSet ALL = Kernel.cores();

    /** A container's own limit may allow fewer than we may run on. */
    private static final int USABLE = Setup.Machine.here().cores();

    private static final BitSet OURS = new BitSet();

    final int number;

    private SpareCore(int number) {
        this.number = number;
    }

    /** Called in the slicer's process. */
    static void announce(int core) throws IOException {
        if (Platform.isLinux()) {
            Files.writeString(Path.of("/proc/self/comm"), NAME + (core == Order.BY_SIGNALS ? "rests" : core));
        }
    }

    /** The core that would be taken now. It waits a moment for another run, whose cap may be a mere trial. */
    static synchronized int find() {
        boolean allowed = OURS.cardinality() + 1 < USABLE;
        Countdown patience = new Countdown(PATIENCE);
        while (allowed && !patience.expired()) {
            int last = free().length() - 1;
            if (last >= 0) {
                return last;
            }
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
        }
        throw new MachineException("An even cap needs a core for itself beside that of the clients, and "
                + (USABLE < 2
                        ? "Brokercast may use only one here. Give it two"
                        : "other even caps hold all that this machine can spare. Run them one after the other")
                + ", or use " + Setting.CAP.at(CapKind.QUOTA) + ".");
    }

    /** The first core is never free, so that the clients of all runs have one. */
    private static BitSet free() {
        BitSet free = (BitSet) ALL.clone();
        free.clear(ALL.nextSetBit(0));
        ProcessHandle.allProcesses()
                .flatMap(process -> Accounts.processFile(process.pid(), "comm").stream()
                        .filter(name -> name.matches(NAME + "\\d{1,4}"))
                        // One that has ended keeps its name until its parent has heard of that.
                        .filter(name ->
                                !Accounts.processFile(process.pid(), "cmdline").isEmpty()))
                .forEach(name -> free.clear(Integer.parseInt(name.substring(NAME.length()))));
        return free;
    }

    /** No other can be taken until {@code announce} has returned. */
    static synchronized SpareCore take(IntConsumer announce) {
        SpareCore core = new SpareCore(find());
        announce.accept(core.number);
        OURS.set(core.number);
        moveOurThreads();
        return core;
    }

    private static void moveOurThreads() {
        BitSet left = (BitSet) ALL.clone();
        left.andNot(OURS);
        Kernel.forEachThread(ProcessHandle.current().pid(), thread -> Kernel.confine(thread, left));
    }

    void admit(List<Long> pids) {
        place(pids, Kernel.only(number), true);
    }

    private static void place(List<Long> pids, BitSet cores, boolean giveWay) {
        pids.forEach(pid -> Kernel.forEachThread(pid, thread -> {
            Kernel.confine(thread, cores);
            Kernel.giveWay(thread, giveWay);
        }));
    }

    /** The processes may use all cores again. */
    void giveBack(List<Long> pids) {
        synchronized (SpareCore.class) {
            OURS.clear(number);
            moveOurThreads();
        }
        place(pids, ALL, false);
    }
}
