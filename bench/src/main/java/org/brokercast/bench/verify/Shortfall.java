package org.brokercast.bench.verify;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.Profile;

/**
 * What was asked of a broker and not run. A requirement on such a load never holds.
 *
 * @param reasons whole sentences; none where all was run
 */
public record Shortfall(List<String> reasons) {
    public static final Shortfall NONE = new Shortfall(List.of());

    public Shortfall {
        reasons = reasons.stream().distinct().toList();
    }

    /** What the broker's limits took from a profile. {@code run} is that of {@code bench.settings()}. */
    public static Shortfall ofBroker(Profile asked, Profile run) {
        return when(
                run.highestQos() < asked.highestQos(),
                "The broker allows at most QoS " + run.highestQos() + ", so the load was not run at QoS "
                        + asked.highestQos() + ". Allow that on the broker, or ask for QoS " + run.highestQos() + ".");
    }

    /** The same for a load that follows its stages, and lasts for {@code duration}. */
    public static Shortfall ofLoad(Profile asked, Profile run, Duration duration) {
        Duration staged = asked.stages().stream().map(LoadStage::length).reduce(Duration.ZERO, Duration::plus);
        return ofBroker(asked, run)
                .and(when(
                        duration.compareTo(staged) < 0,
                        "The profile's stages take " + Units.clock(staged) + ", and only " + Units.clock(duration)
                                + " of them were run. Leave out --duration, or shorten the stages."));
    }

    /** The same for sessions that were recorded, which make a steady load with one operation of each client under way. */
    public static Shortfall ofRecording(Profile asked, Profile run) {
        List<String> keys = new ArrayList<>();
        if (asked.stages().stream().anyMatch(stage -> stage.hold() == null)) {
            keys.add("stages");
        }
        if (asked.connectRate() != null) {
            keys.add("connectRate");
        }
        if (anyGroup(asked, habits -> habits.inFlight() != null && habits.inFlight() > 1)) {
            keys.add("inFlight");
        }
        if (anyGroup(asked, habits -> habits.readRate() != null)) {
            keys.add("readRate");
        }
        return ofBroker(asked, run)
                .and(when(
                        !keys.isEmpty(),
                        "The load was run without the profile's " + String.join(" and ", keys)
                                + ", which only 'load' follows. Use that command, or a profile without them."));
    }

    private static boolean anyGroup(Profile profile, Predicate<ConnectionHabits> has) {
        return profile.groups().stream()
                .map(group -> group.setup().connection())
                .anyMatch(has);
    }

    private static Shortfall when(boolean fellShort, String reason) {
        return fellShort ? new Shortfall(List.of(reason)) : NONE;
    }

    public Shortfall and(Shortfall other) {
        return new Shortfall(
                Stream.concat(reasons.stream(), other.reasons.stream()).toList());
    }

    public boolean any() {
        return !reasons.isEmpty();
    }

    /** The verdict on the load that was asked for, from that on the load that was run. */
    public Verdict limit(Verdict onWhatRan) {
        return any() && onWhatRan == Verdict.HOLDS ? Verdict.UNDECIDED : onWhatRan;
    }

    /** Empty where all was run. */
    public String text() {
        return String.join(" ", reasons);
    }
}
