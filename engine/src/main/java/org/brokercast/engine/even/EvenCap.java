package org.brokercast.engine.even;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** Gives a running program's {@link Slicer} its orders, and watches that the cap holds. */
public final class EvenCap implements AutoCloseable {
    /**
     * A shell script that starts the slicer on the shell's own input and output, and then becomes the program. Linux shares a core equally
     * between sessions, whatever the priorities within them, so the two must be in one. It takes {@link #arguments}, and then the command.
     */
    public static final String START = """
            java=$1 classes=$2 scratch=$3 log=$4
            shift 4
            exec 3<&0 2>>"$log"
            (unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS
             CLASSPATH=$classes "$java" --enable-native-access=ALL-UNNAMED -Xms16m -Xmx16m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \\
               -XX:-UsePerfData -Xlog:disable -Djna.tmpdir="$scratch" %s <&3 &)
            exec "$@" </dev/null >&2 3<&-
            """.replace("%s", Slicer.class.getName());

    public static final String BY_SIGNALS = "brokercast.evenBySignals";

    private static final long LOOK_EVERY_MS = 500;

    private final Process program;
    private final Way way;
    private final Supplier<List<Long>> family;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("brokercast-even-cap", true));

    private final Future<?> looking;

    private @Nullable SpareCore core;
    private double share = 1;
    private volatile List<Long> pids = List.of();
    private volatile Order.Answer answer = Order.Answer.HELD;

    /** How a program is kept from running between its slices. */
    public enum Way {
        RIVAL("even, by a rival thread"),
        SIGNALS("even, by signals");

        private final String phrase;

        Way(String phrase) {
            this.phrase = phrase;
        }

        /** Only Linux lets a thread choose its core. A property has it take signals, so that they can be measured there. */
        public static Way here() {
            return SystemUtils.IS_OS_LINUX && !Boolean.getBoolean(BY_SIGNALS) ? RIVAL : SIGNALS;
        }

        /** Throws where it cannot be had just now. */
        public void tryOut() {
            if (this == RIVAL) {
                SpareCore.find();
            }
        }

        @Override
        public String toString() {
            return phrase;
        }
    }

    /** Takes a process that runs {@link #START}, and the means to list it with all its children. It slows nothing yet. */
    public EvenCap(Process program, Way way, Supplier<List<Long>> family) {
        this.program = program;
        this.way = way;
        this.family = family;
        looking = timer.scheduleWithFixedDelay(this::look, LOOK_EVERY_MS, LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
    }

    /** The first arguments of {@link #START}. The program may run in another directory than we do. */
    public static List<String> arguments(String java, File scratch, File log) {
        String classes = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        return List.of(java, classes, scratch.getAbsolutePath(), log.getAbsolutePath());
    }

    /** A whole core or more sets the program free, and gives the spare core back. */
    public synchronized void limit(Cap cap) {
        if (timer.isShutdown()) {
            // The governor may call while the program restarts.
            return;
        }
        share = cap.limits() ? cap.percent() / 100 : 1;
        SpareCore held = core;
        if (share >= 1) {
            core = null;
            pids = List.of();
            send(Order.REST);
            if (held != null) {
                held.giveBack(family.get());
            }
        } else if (held == null && way == Way.RIVAL) {
            core = SpareCore.take(number -> send(new Order(1, number, List.of())));
            follow();
        } else if (pids.isEmpty()) {
            follow();
        } else {
            send(order());
        }
    }

    /** Takes in the processes that the program has started since. */
    private void follow() {
        List<Long> now = family.get();
        if (core != null && !now.equals(pids)) {
            core.admit(now);
        }
        pids = now;
        send(order());
    }

    private Order order() {
        return new Order(share, core == null ? Order.BY_SIGNALS : core.number, pids);
    }

    private synchronized void look() {
        try {
            if (share < 1) {
                follow();
            }
        } catch (MachineException outOfReach) {
            answer = Order.Answer.ESCAPED;
        }
    }

    private void send(Order order) {
        String line;
        try {
            program.getOutputStream().write(order.line().getBytes(StandardCharsets.US_ASCII));
            program.getOutputStream().flush();
            line = program.inputReader().readLine();
        } catch (IOException gone) {
            line = null;
        }
        if (line == null && way == Way.SIGNALS && program.isAlive()) {
            family.get().forEach(Kernel::resume);
        }
        if (answer != Order.Answer.ESCAPED) {
            answer = line == null ? Order.Answer.ESCAPED : Order.Answer.valueOf(line);
        }
    }

    /** The program's processes. Under the cap, they are listed twice a second. */
    public List<Long> pids() {
        List<Long> known = pids;
        return known.isEmpty() ? family.get() : known;
    }

    /** The CPU time of the program's processes to the nanosecond, where the system tells. */
    public OptionalDouble cpuMs() {
        return Kernel.tellsCpuTime()
                ? OptionalDouble.of(pids().stream().mapToLong(Kernel::cpuNanos).sum() / 1e6)
                : OptionalDouble.empty();
    }

    /** Whether other programs have taken so much of the spare core that the program may have got less than its share. */
    public boolean crowded() {
        return answer == Order.Answer.CROWDED;
    }

    /** Why nothing that is measured from now on is under the cap, if that is so. */
    public Optional<String> failure() {
        return answer == Order.Answer.ESCAPED
                ? Optional.of(
                        "The even cap no longer holds: its process has ended, or the broker has left the session or the core that it was given.")
                : Optional.empty();
    }

    /** Sets the program free, and ends the slicer. */
    @Override
    public synchronized void close() {
        try {
            if (share < 1) {
                limit(Cap.NONE);
            }
            program.getOutputStream().close();
        } catch (IOException | MachineException outOfReach) {
            // The program is ended next, and the slicer ends with it.
        } finally {
            looking.cancel(false);
            timer.shutdown();
        }
    }
}
