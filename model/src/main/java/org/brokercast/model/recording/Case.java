package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a recording with a fixed number of clients and one profile.
 *
 * @param measureMs for how long sessions that count are begun; 0 where all clients start together, for one session each
 * @param result absent while the case runs, and for one that was cut short
 */
public record Case(
        int id,
        Role role,
        int clients,
        Profile profile,
        double measureMs,
        @Nullable Result result) {
    public Case {
        Objects.requireNonNull(role);
        Objects.requireNonNull(profile);
        profile.check(clients);
    }

    /**
     * What the recorder saw of itself and of the broker while it measured.
     *
     * @param recorderBusy the share of the time that the measuring thread was on a CPU
     * @param lagShare the share of all measured latency during which the recorder was behind
     * @param cpuPercent the broker's CPU use in percent of one core, where it can be seen
     * @param memoryBytes the broker's largest resident memory, where it can be seen
     * @param traffic what the clients sent and received
     * @param speed absent where no canary ran
     */
    public record Result(
            double recorderBusy,
            double lagShare,
            @Nullable Double cpuPercent,
            @Nullable Long memoryBytes,
            @Nullable Traffic traffic,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            MachineSpeed speed) {
        private static final double TOO_BUSY = 0.85;
        private static final double TOO_MUCH_LAG = 0.25;

        /** Whether the broker's CPU use was seen. Older recordings from macOS hold a 0 where it was not. */
        public boolean sawCpuUse() {
            return cpuPercent != null && cpuPercent > 0;
        }

        /** How much longer work took than at the reference speed; 1 where that is not known. */
        public double slowness() {
            return speed == null ? 1 : speed.slowness();
        }

        /** Whether the recorder, and not the broker, limited the load or made much of the latency. */
        public boolean lagged() {
            return saturated() || lagShare > TOO_MUCH_LAG;
        }

        public Messages messages() {
            return traffic == null ? Messages.NONE : traffic.messages();
        }

        /** Whether the recorder had no time to spare. */
        public boolean saturated() {
            return recorderBusy > TOO_BUSY;
        }
    }

    /** Whether the clients ran sessions back to back. */
    public boolean steady() {
        return measureMs > 0;
    }

    /** About how many operations its clients send per ms, while the broker keeps up. */
    public double load() {
        return clients * profile.pace();
    }

    public Roster roster() {
        return new Roster(profile, clients);
    }

    /** A fresh schedule for running or simulating this case. */
    public Schedule schedule() {
        return steady() ? Schedule.timed(roster(), measureMs) : Schedule.together(roster());
    }

    public Case with(Result measured) {
        return new Case(id, role, clients, profile, measureMs, measured);
    }
}
