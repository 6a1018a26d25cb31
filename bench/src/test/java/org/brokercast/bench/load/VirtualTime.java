package org.brokercast.bench.load;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.AbstractScheduledEventExecutor;
import io.netty.util.concurrent.Future;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** A clock that jumps from task to task. It is the load's one thread too, which a pause stops while the world goes on. */
final class VirtualTime extends AbstractScheduledEventExecutor implements EventLoop {
    private final Queue<Runnable> ready = new ArrayDeque<>();
    private final Queue<Event> world =
            new PriorityQueue<>(Comparator.comparingLong(Event::nanos).thenComparingLong(Event::rank));
    private long nanos;
    private long events;
    private long pausedUntilNanos;

    private record Event(long nanos, long rank, Runnable task) {}

    double nowMs() {
        return nanos / 1e6;
    }

    /** Has something happen outside our process. */
    void at(double ms, Runnable task) {
        world.add(new Event(Math.max(nanos, Math.round(ms * 1e6)), events++, task));
    }

    void pause(double ms) {
        pausedUntilNanos = nanos + Math.round(ms * 1e6);
    }

    /** The leading thread wakes before the load's own, which is the harder order after a pause. */
    void sleep(double ms) {
        long until = nanos + Math.max(1000, Math.round(ms * 1e6));
        while (true) {
            long timer = nextScheduledTaskDeadlineNanos();
            long ours = Math.max(pausedUntilNanos, !ready.isEmpty() ? nanos : timer < 0 ? Long.MAX_VALUE : timer);
            long theirs = world.isEmpty() ? Long.MAX_VALUE : world.peek().nanos;
            long wake = Math.max(until, pausedUntilNanos);
            nanos = Math.max(nanos, Math.min(wake, Math.min(ours, theirs)));
            if (nanos >= wake) {
                return;
            }
            (theirs <= nanos ? world.remove().task : !ready.isEmpty() ? ready.remove() : pollScheduledTask(nanos))
                    .run();
        }
    }

    @Override
    protected long getCurrentTimeNanos() {
        return nanos;
    }

    @Override
    public void execute(Runnable task) {
        ready.add(task);
    }

    @Override
    public boolean inEventLoop(Thread thread) {
        return true;
    }

    @Override
    public ChannelFuture register(Channel channel) {
        return register(new DefaultChannelPromise(channel, this));
    }

    @Override
    public ChannelFuture register(ChannelPromise promise) {
        return register(promise.channel(), promise);
    }

    @Override
    @Deprecated
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        channel.unsafe().register(this, promise);
        return promise;
    }

    @Override
    public EventLoopGroup parent() {
        return this;
    }

    @Override
    public EventLoop next() {
        return this;
    }

    @Override
    public Future<?> shutdownGracefully(long quiet, long timeout, TimeUnit unit) {
        return terminationFuture();
    }

    @Override
    public Future<?> terminationFuture() {
        return newSucceededFuture(null);
    }

    @Override
    @Deprecated
    public void shutdown() {}

    @Override
    public boolean isShuttingDown() {
        return false;
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return true;
    }
}
