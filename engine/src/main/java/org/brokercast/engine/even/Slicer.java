package org.brokercast.engine.even;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;

/**
 * The process that holds a program to an even cap. It answers each {@link Order} on its input with a line, and lets the program go when
 * that input ends. In Brokercast's own process, each collection of garbage would set the program free.
 */
public final class Slicer {
    private static final long LOOK_EVERY_NANOS = 2_000_000_000;

    /** The part of its time of spinning that the rival may lose to other programs. */
    private static final double MOST_LOST = 0.2;

    private static final double MOST_DEBT_NANOS = 500e6;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Thread slicing = new Thread(this::work, "slicer");

    private volatile Order order = Order.REST;
    private volatile Order.Answer answer = Order.Answer.HELD;
    private volatile boolean ended;

    private Slicer() {}

    public static void main(String[] arguments) throws IOException {
        new Slicer().serve(new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII)));
    }

    private void serve(BufferedReader orders) throws IOException {
        slicing.setUncaughtExceptionHandler((thread, thrown) -> {
            System.err.println("The even cap failed: " + thrown);
            answer = Order.Answer.ESCAPED;
        });
        slicing.start();
        try {
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                Order next = Order.parse(line);
                boolean moves = !next.samePlace(order) || next.slows() != order.slows();
                if (next.core() != order.core()) {
                    SpareCore.announce(next.core());
                }
                order = next;
                if (moves) {
                    LockSupport.unpark(slicing);
                }
                System.out.println(answer);
            }
        } finally {
            ended = true;
            LockSupport.unpark(slicing);
        }
    }

    private void work() {
        if (Kernel.tellsCpuTime()) {
            Kernel.wakePunctually();
        }
        while (!ended) {
            Order first = order;
            if (!first.slows()) {
                LockSupport.park();
                continue;
            }
            Brake brake = first.core() == Order.BY_SIGNALS ? new Brake.Signals(first.pids()) : new Brake.Rival();
            try {
                if (brake instanceof Brake.Rival) {
                    Kernel.confine(0, Kernel.only(first.core()));
                }
                slice(first, brake);
            } finally {
                brake.release();
            }
        }
    }

    /** Goes on while only the share changes. */
    private void slice(Order first, Brake brake) {
        Allowance allowance = new Allowance();
        CpuUse use = new CpuUse(first.pids());
        long last = System.nanoTime();
        long openNanos = 0;
        long heldNanos = 0;
        long ownBefore = threads.getCurrentThreadCpuTime();
        for (Order now = first; !ended && now.slows() && now.samePlace(first); now = order) {
            long start = System.nanoTime();
            long period = brake.periodNanos(now.share());
            long slice =
                    allowance.next(now.share(), period, start - last, Kernel.tellsCpuTime() ? use.more() : openNanos);
            last = start;
            openNanos = 0;
            if (slice > 0) {
                brake.release();
                LockSupport.parkNanos(slice);
                openNanos = System.nanoTime() - start;
            }
            brake.holdUntil(start + period);
            heldNanos += System.nanoTime() - start - openNanos;
            if (allowance.debtNanos() > MOST_DEBT_NANOS) {
                answer = Order.Answer.ESCAPED;
            }
            if (brake instanceof Brake.Rival && heldNanos > LOOK_EVERY_NANOS && answer == Order.Answer.HELD) {
                long own = threads.getCurrentThreadCpuTime();
                answer = own - ownBefore < (1 - MOST_LOST) * heldNanos ? Order.Answer.CROWDED : Order.Answer.HELD;
                ownBefore = own;
                heldNanos = 0;
            }
        }
    }
}
