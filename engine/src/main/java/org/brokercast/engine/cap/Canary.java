package org.brokercast.engine.cap;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Measures the machine's speed for the kind of work that a broker does. One thread sends a small message over loopback
 * at random times. Another wakes for it, echoes it, and does the same a few more times with messages of its own. The
 * figure is the second thread's CPU time for all that: about half is the cost of waking, and half is work on sockets.
 */
public final class Canary implements AutoCloseable {
    private static final int CONNECTIONS = 16;
    private static final int MESSAGE_BYTES = 32;
    private static final long LONGEST_SLEEP_NANOS = 24_000_000;
    private static final int OWN_ECHOES = 3;

    /** An interrupt that falls into a sample is charged to it, so the slowest are left out. */
    private static final double KEPT_SHARE = 0.95;

    private static final long REMEMBERED_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final Duration MOST_TIME_TO_START = Duration.ofSeconds(30);

    /** The JVM first compiles the code in so many samples without a sleep, or its own time would count as slowness. */
    private static final AtomicInteger SAMPLES_TO_COMPILE = new AtomicInteger(6000);

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Deque<Sample> samples = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Boolean> working = new CompletableFuture<>();
    private final List<Thread> workers = new ArrayList<>();
    private final Semaphore echoed = new Semaphore(0);
    private final Runnable moreWork;
    private volatile boolean compiled;
    private volatile boolean closed;

    private record Sample(long atNanos, double micros) {}

    private Canary(Runnable moreWork) {
        this.moreWork = moreWork;
    }

    /** Starts one, unless this JVM cannot read a thread's CPU time finely enough, or no loopback socket can be had. */
    public static Optional<Canary> start() {
        return start(() -> {});
    }

    /** The same for a program that also does work of another kind, of which each sample then includes this piece. */
    public static Optional<Canary> start(Runnable moreWork) {
        Canary canary = new Canary(moreWork);
        canary.spawn(canary::serve);
        if (canary.working
                .completeOnTimeout(false, MOST_TIME_TO_START.toSeconds(), TimeUnit.SECONDS)
                .join()) {
            return Optional.of(canary);
        }
        canary.close();
        return Optional.empty();
    }

    private synchronized void spawn(Callable<?> work) {
        Thread thread = new Thread(
                () -> {
                    new FutureTask<>(work).run();
                    closed = true;
                    working.complete(false);
                },
                "brokercast-canary");
        thread.setDaemon(true);
        workers.add(thread);
        thread.start();
    }

    private boolean serve() throws IOException {
        try (EchoSockets woken = new EchoSockets(CONNECTIONS, MESSAGE_BYTES);
                EchoSockets own = new EchoSockets(CONNECTIONS, MESSAGE_BYTES)) {
            spawn(() -> send(woken));
            for (long before = threads.getCurrentThreadCpuTime(); !closed; ) {
                boolean counts = compiled;
                boolean woke = woken.awaitAndEcho();
                for (int i = 0; i < OWN_ECHOES; i++) {
                    own.send();
                    own.echoNow();
                }
                if (counts) {
                    moreWork.run();
                }
                long after = threads.getCurrentThreadCpuTime();
                if (woke && counts) {
                    keep(new Sample(System.nanoTime(), (after - before) / 1e3));
                }
                before = after;
                if (!counts) {
                    echoed.release();
                }
            }
            return true;
        }
    }

    private boolean send(EchoSockets sockets) throws IOException, InterruptedException {
        while (SAMPLES_TO_COMPILE.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
            sockets.send();
            echoed.acquire();
        }
        compiled = true;
        SplittableRandom random = new SplittableRandom();
        while (!closed) {
            LockSupport.parkNanos(random.nextLong(LONGEST_SLEEP_NANOS));
            sockets.send();
        }
        return true;
    }

    private void keep(Sample sample) {
        samples.addLast(sample);
        while (sample.atNanos - samples.getFirst().atNanos > REMEMBERED_NANOS) {
            samples.removeFirst();
        }
        // A clock that counts whole ticks reads 0 for most samples.
        working.complete(sample.micros > 0);
    }

    /** The CPU time of one sample over the latest stretch of time. */
    public double micros(Duration latest) {
        List<Sample> all = List.copyOf(samples);
        long since = all.get(all.size() - 1).atNanos - latest.toNanos();
        double[] costs = all.stream()
                .filter(sample -> sample.atNanos - since >= 0)
                .mapToDouble(Sample::micros)
                .sorted()
                .toArray();
        return StatUtils.mean(costs, 0, (int) Math.ceil(KEPT_SHARE * costs.length));
    }

    @Override
    public synchronized void close() {
        closed = true;
        workers.forEach(Thread::interrupt);
    }
}
