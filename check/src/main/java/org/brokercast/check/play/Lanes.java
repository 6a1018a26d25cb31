package org.brokercast.check.play;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Threads that play side by side. Closing them ends their work, and waits until they have cleaned up. */
public final class Lanes implements AutoCloseable {
    private final ExecutorService threads =
            Executors.newCachedThreadPool(new DefaultThreadFactory("brokercast-check", true));
    private final List<CompletableFuture<?>> work = new ArrayList<>();

    public void run(Runnable task) {
        work.add(CompletableFuture.runAsync(task, threads));
    }

    <T> CompletableFuture<T> start(Supplier<T> task) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(task, threads);
        work.add(result);
        return result;
    }

    /** Throws what has ended a lane early. */
    public void check() {
        work.stream().filter(CompletableFuture::isCompletedExceptionally).forEach(Lanes::await);
    }

    /** Whether all work is done, after a wait for that. */
    public boolean finished(Duration patience) {
        try {
            CompletableFuture.allOf(work.toArray(CompletableFuture<?>[]::new))
                    .get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        } catch (ExecutionException | TimeoutException e) {
            check();
            return false;
        }
        return true;
    }

    /** Throws what the lane threw. */
    static <T> T await(CompletableFuture<T> lane) {
        try {
            return lane.get();
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        CompletableFuture.allOf(work.toArray(CompletableFuture<?>[]::new))
                .exceptionally(reported -> null)
                .join();
    }
}
