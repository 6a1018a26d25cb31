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
import org.brokercast.model.recording.Cap;

/** Gives a running program's {@link SlicerMain} its orders, and watches that the cap holds. */
public final class EvenCap implements AutoCloseable {
    /** A small heap keeps the slicer's own pauses short. */
    public static final List<String> JAVA_OPTIONS =
            List.of("-Xms16m", "-Xmx16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xlog:disable");

    /** Each signal wakes every thread at the program's cost, so a slice grows with them, and rivals lose about the same part of it. */
    private static final int SLICE_MICROS_PER_THREAD = 50;

    private static final int THREADS_WHERE_UNKNOWN = 20;
    private static final long LOOK_EVERY_MS = 500;

    private final Process slicer;
    private final Supplier<List<Long>> family;
    private final double leastSliceMs;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("brokercast-even-cap", true));
    private final Future<?> looking;

    private Cap cap = Cap.NONE;
    private volatile List<Long> pids;
    private volatile boolean escaped;

    /** Takes a process that runs {@link SlicerMain}, and the means to list the program with all its children. It slows nothing yet. */
    public EvenCap(Process slicer, Supplier<List<Long>> family) {
        this.slicer = slicer;
        this.family = family;
        pids = family.get();
        int threads = pids.stream().mapToInt(EvenCap::threads).sum();
        leastSliceMs = Math.max(Cap.LEAST_SLICE_MS, SLICE_MICROS_PER_THREAD * threads / 1e3);
        looking = timer.scheduleWithFixedDelay(this::look, LOOK_EVERY_MS, LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
    }

    private static int threads(long pid) {
        String[] tasks = new File("/proc/" + pid + "/task").list();
        return tasks == null ? THREADS_WHERE_UNKNOWN : tasks.length;
    }

    /** The shortest time for which this program is let run. */
    public double leastSliceMs() {
        return leastSliceMs;
    }

    /** A whole core or more sets the program free. */
    public synchronized void limit(Cap wanted) {
        cap = wanted;
        send();
    }

    /** Takes in the processes that the program has started since. */
    private void look() {
        pids = family.get();
        send();
    }

    private synchronized void send() {
        if (timer.isShutdown()) {
            // The governor may call while the program restarts.
            return;
        }
        Order order = cap.limits()
                ? new Order(cap.percent() / 100, (long) (1e6 * cap.evenPeriodMs(leastSliceMs)), pids)
                : Order.REST;
        String line;
        try {
            slicer.getOutputStream().write(order.line().getBytes(StandardCharsets.US_ASCII));
            slicer.getOutputStream().flush();
            line = slicer.inputReader().readLine();
        } catch (IOException gone) {
            line = null;
        }
        if (line == null) {
            family.get().forEach(Kernel::resume);
        }
        escaped |= !Order.Answer.HELD.toString().equals(line);
    }

    /** The program's processes, which are listed twice a second. */
    public List<Long> pids() {
        return pids;
    }

    /** The CPU time of the program's processes to the nanosecond, where the system tells. */
    public OptionalDouble cpuMs() {
        return Kernel.tellsCpuTime()
                ? OptionalDouble.of(pids.stream().mapToLong(Kernel::cpuNanos).sum() / 1e6)
                : OptionalDouble.empty();
    }

    /** Why nothing that is measured from now on is under the cap, if that is so. */
    public Optional<String> failure() {
        return escaped
                ? Optional.of(
                        "The even cap no longer holds: its process has ended, or the broker does not run as your own user.")
                : Optional.empty();
    }

    /** Sets the program free, and ends the slicer. */
    @Override
    public synchronized void close() {
        looking.cancel(false);
        timer.shutdown();
        try {
            slicer.getOutputStream().close();
        } catch (IOException gone) {
            // It has ended already.
        }
        slicer.onExit().completeOnTimeout(slicer, 1, TimeUnit.SECONDS).join();
        slicer.destroyForcibly();
    }
}
