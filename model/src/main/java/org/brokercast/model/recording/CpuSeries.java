package org.brokercast.model.recording;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * The CPU time that a broker used for one kind of traffic, read several times.
 *
 * @param own whether the clients are the user's fleet, or a variant of it, and not one of the standard fleets
 * @param underWay how many messages or operations were kept under way; 0 where the clients kept to a rate or were silent
 */
public record CpuSeries(
        Purpose purpose,
        boolean own,
        Profile profile,
        int clients,
        boolean tls,
        Cap cap,
        int underWay,
        List<Reading> readings) {
    public CpuSeries {
        Objects.requireNonNull(purpose);
        Objects.requireNonNull(profile);
        Objects.requireNonNull(cap);
        readings = List.copyOf(readings);
    }

    /** What a series is for. Unless its entry says otherwise, the broker is never without work. */
    public enum Purpose {
        /** The fleet at its largest. */
        MAIN,
        /** The same under a smaller cap. */
        SMALLER_CAP,
        /** The same with one message under way, so that the broker wakes for each. */
        WAKING,
        /** The same at a low rate, so that it sleeps for long. */
        SLEEPING,
        /** The fleet at a small size. */
        SMALL,
        /** The small fleet beside many idle connections. */
        BESIDE_CONNECTIONS,
        /** The small fleet beside many subscriptions that match nothing. */
        BESIDE_SUBSCRIPTIONS,
        /** Another payload size, QoS, transport, shape of fleet or mix of operations. */
        VARIANT,
        /** No traffic. */
        IDLE,
        /** No traffic, but many idle connections. */
        IDLE_CONNECTIONS,
        /** Idle connections that ping often. */
        PINGS
    }

    /**
     * One stretch of traffic.
     *
     * @param held the idle connections or the subscriptions that were held beside it
     * @param medianMs the latency of its messages, where they were timed
     */
    public record Reading(
            double seconds,
            double cpuMs,
            Map<Operation, Long> operations,
            long deliveries,
            int held,
            @Nullable Double medianMs) {
        public Reading {
            operations = Collections.unmodifiableMap(new TreeMap<>(operations));
        }

        public long count() {
            return operations.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    public Roster roster() {
        return Roster.ofFleet(profile, clients);
    }

    public CpuSeries with(List<Reading> others) {
        return new CpuSeries(purpose, own, profile, clients, tls, cap, underWay, others);
    }

    /** A new series with the same clients. */
    public CpuSeries as(Purpose otherPurpose, Profile otherProfile, Cap otherCap, int otherUnderWay) {
        return new CpuSeries(otherPurpose, own, otherProfile, clients, tls, otherCap, otherUnderWay, List.of());
    }
}
