package org.brokercast.cep.experiment;

import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.model.Progress;

/**
 * A time of steady production.
 *
 * @param loads events a second: by operator, then by type
 */
record LoadPhase(Duration time, Map<String, Map<Integer, Double>> loads) {
    /** Receives each event when it is due. */
    interface Outlet {
        void send(String operator, int type);
    }

    private static final long LONGEST_WAIT_NANOS = 100_000_000;

    /** The next event of one type for one operator. */
    private record NextEvent(String operator, int type, double rate, long index, long nanos) {
        /** Event k falls at random in the k-th slot: the rate is exact, and no event keeps step with a cap's period. */
        static NextEvent of(String operator, int type, double rate, long index, RandomGenerator random) {
            return new NextEvent(operator, type, rate, index, (long) ((index + random.nextDouble()) / rate * 1e9));
        }
    }

    double rate() {
        return loads.values().stream().mapToDouble(Balance::total).sum();
    }

    /** Sends on an absolute schedule, so that a late event delays no later one. {@code between} runs before each wait. */
    void produce(Outlet outlet, RandomGenerator random, Runnable between) {
        PriorityQueue<NextEvent> agenda = new PriorityQueue<>(Comparator.comparingLong(NextEvent::nanos));
        loads.forEach((operator, rates) -> rates.forEach((type, rate) -> {
            if (rate > 0) {
                agenda.add(NextEvent.of(operator, type, rate, 0, random));
            }
        }));
        long start = System.nanoTime();
        for (NextEvent due = agenda.poll(); due != null && due.nanos < time.toNanos(); due = agenda.poll()) {
            await(start + due.nanos, between);
            outlet.send(due.operator, due.type);
            agenda.add(NextEvent.of(due.operator, due.type, due.rate, due.index + 1, random));
        }
        await(start + time.toNanos(), between);
    }

    private static void await(long nanoTime, Runnable between) {
        Progress.checkInterrupt();
        while (nanoTime - System.nanoTime() > 0) {
            between.run();
            LockSupport.parkNanos(Math.min(LONGEST_WAIT_NANOS, nanoTime - System.nanoTime()));
            Progress.checkInterrupt();
        }
    }
}
