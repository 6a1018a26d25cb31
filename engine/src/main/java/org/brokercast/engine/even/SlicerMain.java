package org.brokercast.engine.even;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The process that holds a program to an even cap, by stopping and continuing it. It answers each {@link Order} on its input with a line,
 * and lets the program go when that input ends. In Brokercast's own process, each collection of garbage would stretch a slice or a stop.
 */
public final class SlicerMain {
    private static final double MOST_DEBT_NANOS = 500e6;

    private final Thread slicing = new Thread(this::work, "slicer");

    private volatile Order order = Order.REST;
    private volatile Order.Answer answer = Order.Answer.HELD;
    private volatile boolean ended;

    private SlicerMain() {}

    public static void main(String[] arguments) throws IOException {
        // A system that cannot load the calls must fail before the first answer.
        Kernel.tellsCpuTime();
        new SlicerMain().serve(new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII)));
    }

    private void serve(BufferedReader orders) throws IOException {
        slicing.setUncaughtExceptionHandler((thread, thrown) -> {
            System.err.println("The even cap failed: " + thrown);
            answer = Order.Answer.ESCAPED;
        });
        slicing.start();
        try {
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                Order before = order;
                order = Order.parse(line);
                if (before.slows() != order.slows()) {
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
            if (first.slows()) {
                // A process that has ended is dropped at once, since its id may go to another.
                List<Long> alive = new ArrayList<>(first.pids());
                try {
                    slice(first, alive);
                } finally {
                    alive.forEach(Kernel::resume);
                }
            } else {
                LockSupport.park();
            }
        }
    }

    /** Goes on while the processes stay the same. */
    private void slice(Order first, List<Long> alive) {
        Allowance allowance = new Allowance();
        CpuUse use = new CpuUse(alive);
        long last = System.nanoTime();
        long openNanos = 0;
        alive.removeIf(pid -> !Kernel.stop(pid));
        for (Order now = first; !ended && now.slows() && now.pids().equals(first.pids()); now = order) {
            long start = System.nanoTime();
            long slice = allowance.next(
                    now.share(), now.periodNanos(), start - last, Kernel.tellsCpuTime() ? use.more() : openNanos);
            last = start;
            openNanos = 0;
            if (slice > 0) {
                alive.removeIf(pid -> !Kernel.resume(pid));
                LockSupport.parkNanos(slice);
                alive.removeIf(pid -> !Kernel.stop(pid));
                openNanos = System.nanoTime() - start;
            }
            LockSupport.parkNanos(start + now.periodNanos() - System.nanoTime());
            if (allowance.debtNanos() > MOST_DEBT_NANOS) {
                answer = Order.Answer.ESCAPED;
            }
        }
    }
}
