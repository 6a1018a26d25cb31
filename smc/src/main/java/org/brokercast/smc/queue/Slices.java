package org.brokercast.smc.queue;

/** When an even cap lets the broker run: for {@code sliceMs} at the start of each period, of which one starts at {@code startMs}. */
record Slices(double sliceMs, double periodMs, double startMs) {
    /** When a job ends that is ready at some time. */
    double end(double readyMs, double demandMs) {
        double period = Math.floor((readyMs - startMs) / periodMs);
        double workMs = Math.min(sliceMs, readyMs - startMs - period * periodMs) + demandMs;
        double whole = Math.max(0, Math.ceil(workMs / sliceMs) - 1);
        return Math.max(readyMs, startMs + (period + whole) * periodMs + workMs - whole * sliceMs);
    }
}
