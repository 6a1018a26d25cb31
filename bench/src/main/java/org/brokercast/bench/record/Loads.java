package org.brokercast.bench.record;

import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.workload.Profile;

/** Arithmetic for plans: how many clients make the same load under another profile, and how long a case measures. */
final class Loads {
    private Loads() {}

    /** The clients of profile {@code to} that send operations as often as {@code clients} of profile {@code from}. */
    static int equivalent(double clients, Profile from, Profile to) {
        return whole(clients * from.pace() / to.pace());
    }

    static int whole(double clients) {
        return (int) Math.max(1, Math.min(ClientLimit.here().clients(), Math.round(clients)));
    }

    static double leastCaseMs(Profile profile) {
        return Schedule.overheadMs(profile) + measureMs(profile, 0);
    }

    /** The measured stretch of a case that should take {@code totalMs}; never less than half a session. */
    static double measureMs(Profile profile, double totalMs) {
        return Math.rint(Math.max(totalMs - Schedule.overheadMs(profile), Schedule.overheadMs(profile) / 5));
    }
}
