package org.brokercast.app.campaign.running;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Does pieces of work at the same time, as many as the machine has room for. The others take their turns in order. */
final class SideBySide {
    /** Rivals run the same sessions, and would otherwise send each operation at the same moment. */
    private static final long STAGGER_MS = 37;

    private static final long LOOK_EVERY_MS = 100;

    /** A piece of work, and the percent of a core that it needs. */
    record Job(int need, Runnable work) {}

    private SideBySide() {}

    /**
     * Returns when all have ended, however that came about. An interrupt, or a job that throws, cancels the others.
     *
     * @param meanwhile is called about ten times a second
     */
    static void run(List<Job> jobs, int room, Runnable meanwhile) {
        Semaphore free = new Semaphore(room);
        ExecutorService threads = Executors.newCachedThreadPool(new DefaultThreadFactory("brokercast-cell", true));
        List<CompletableFuture<Void>> begun = new ArrayList<>();
        try {
            for (Job job : jobs) {
                while (!free.tryAcquire(job.need, LOOK_EVERY_MS, TimeUnit.MILLISECONDS)) {
                    look(begun, meanwhile);
                }
                begun.add(CompletableFuture.runAsync(job.work, threads)
                        .whenComplete((result, thrown) -> free.release(job.need)));
                Thread.sleep(STAGGER_MS);
            }
            threads.shutdown();
            while (!threads.awaitTermination(LOOK_EVERY_MS, TimeUnit.MILLISECONDS)) {
                look(begun, meanwhile);
            }
            look(begun, () -> {});
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        } finally {
            threads.shutdownNow();
            begun.forEach(job -> job.exceptionally(thrown -> null).join());
        }
    }

    private static void look(List<CompletableFuture<Void>> begun, Runnable meanwhile) {
        try {
            begun.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNullElse(e.getCause(), e));
        }
        meanwhile.run();
    }

    /** For work that must not be cut short, such as stopping brokers. An interrupt is kept for later. */
    static void finish(List<Runnable> work) {
        ExecutorService threads = Executors.newCachedThreadPool(new DefaultThreadFactory("brokercast-cell", true));
        try {
            CompletableFuture.allOf(work.stream()
                            .map(each -> CompletableFuture.runAsync(each, threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }
    }
}
