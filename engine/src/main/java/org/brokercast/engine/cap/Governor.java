package org.brokercast.engine.cap;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;

/** Chooses the quota with which a broker can do the same work in every period, however fast the machine is just now. */
public final class Governor {
    /** A change by less than this factor is within the canary's own noise, and every change disturbs the broker. */
    private static final double LEAST_CHANGE = 1.025;

    private static final double MOST_FACTOR = 3;

    /** The quota that is needed may lie this far beyond the range before that counts. */
    private static final double LEEWAY = 1.05;

    /** At 100 % an even cap would set the broker free. */
    private static final double MOST_EVEN_PERCENT = 99;

    private final Cap cap;
    private final Consumer<Cap> kernel;
    private final Supplier<Optional<Cap>> inForce;
    private final double mostPercent;
    private volatile Quota quota;
    private double askedPercent;

    /** The quota in force, in percent of one core, and whether the one that is needed cannot be set. */
    public record Quota(double percent, boolean outOfRange) {}

    /** The cap is in force at first. {@code kernel} sets another quota, though the one that comes into force may differ from it. */
    public Governor(Cap cap, int cores, Consumer<Cap> kernel, Supplier<Optional<Cap>> inForce) {
        this.inForce = inForce;
        this.askedPercent = cap.percent();
        this.cap = cap;
        this.kernel = kernel;
        this.mostPercent = Math.max(
                cap.percent(), Math.min(MOST_FACTOR * cap.percent(), cap.even() ? MOST_EVEN_PERCENT : 100.0 * cores));
        this.quota = new Quota(cap.percent(), false);
    }

    /** Takes how much longer work now takes than at the reference speed. */
    public void follow(double slowness) {
        double needed = cap.percent() * slowness;
        double possible = Math.max(cap.percent() / MOST_FACTOR, Math.min(mostPercent, needed));
        if (apart(possible, askedPercent) > LEAST_CHANGE) {
            // The kernel counts in µs, which is a thousandth of a percent of the usual period.
            Cap next = cap.withPercent(Math.rint(1000 * possible) / 1000);
            try {
                kernel.accept(next);
            } catch (MachineException aboveOurOwnLimit) {
                quota = new Quota(quota.percent, true);
                return;
            }
            askedPercent = next.percent();
        }
        quota = new Quota(
                inForce.get().filter(Cap::limits).map(Cap::percent).orElse(askedPercent),
                apart(needed, possible) > LEEWAY);
    }

    private static double apart(double one, double other) {
        return Math.max(one / other, other / one);
    }

    public Quota quota() {
        return quota;
    }
}
