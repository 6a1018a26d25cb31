package org.brokercast.model.requirement;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.model.Units;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.LoadLength;
import org.brokercast.model.workload.Profile;

/** What was asked of a broker and not run. A requirement on such a load never holds. */
public record Shortfall(List<Reason> gaps) {
    public static final Shortfall NONE = new Shortfall(List.of());

    public Shortfall {
        gaps = gaps.stream().distinct().toList();
    }

    /** What the broker's limits took from a profile. {@code run} is that of {@code bench.settings()}. */
    public static Shortfall ofBroker(Profile asked, Profile run) {
        return when(run.highestQos() < asked.highestQos(), new Reason.LowerQos(asked.highestQos(), run.highestQos()));
    }

    /** The stages that a run of this {@code duration} did not get to. */
    public static Shortfall ofStages(Profile asked, Duration duration) {
        Duration staged = staged(asked);
        return when(duration.compareTo(staged) < 0, new Reason.StagesCut(staged, duration));
    }

    /** The streams that would have fired after a load of this {@code duration}. */
    public static Shortfall ofEvents(Profile asked, Duration duration) {
        double lastMs = new LoadLength(asked).lastEventMs();
        return when(lastMs >= Units.toMs(duration), new Reason.EventCut(Units.ofMs(lastMs), duration));
    }

    /** The same for a run that sets its own length, to which stages that only hold make no difference. */
    public static Shortfall ofVarying(Profile asked, Duration duration) {
        return asked.varies() ? ofStages(asked, duration) : NONE;
    }

    /** How long a run must last to follow all of a profile's stages. */
    public static Duration staged(Profile profile) {
        return Units.ofMs(profile.stagesMs());
    }

    /** What a run leaves out that is too short for a profile's stages. */
    public static Shortfall ofLevel(Profile asked) {
        return when(asked.varies(), new Reason.Unfollowed(List.of("stages")));
    }

    /** What a run leaves out whose clients went {@link Profile#oneAtATime}. */
    public static Shortfall ofOneAtATime(Profile asked) {
        List<String> keys = new ArrayList<>();
        if (asked.varies()) {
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
        return when(!keys.isEmpty(), new Reason.Unfollowed(keys));
    }

    private static boolean anyGroup(Profile profile, Predicate<ConnectionHabits> has) {
        return profile.groups().stream()
                .map(group -> group.setup().connection())
                .anyMatch(has);
    }

    private static Shortfall when(boolean fellShort, Reason gap) {
        return fellShort ? new Shortfall(List.of(gap)) : NONE;
    }

    public Shortfall and(Shortfall other) {
        return new Shortfall(Stream.concat(gaps.stream(), other.gaps.stream()).toList());
    }

    public boolean any() {
        return !gaps.isEmpty();
    }

    /** The verdict on the load that was asked for, from that on the load that was run. */
    public Verdict limit(Verdict onWhatRan) {
        return any() && onWhatRan == Verdict.HOLDS ? Verdict.UNDECIDED : onWhatRan;
    }

    /** The same for findings, which gain one that says what was not run. */
    public List<Finding> limit(List<Finding> onWhatRan) {
        return !any()
                ? onWhatRan
                : Stream.concat(
                                onWhatRan.stream()
                                        .map(each ->
                                                new Finding(each.requirement(), limit(each.verdict()), each.reason())),
                                Stream.of(new Finding(
                                        Requirement.Implied.AS_ASKED, Verdict.UNDECIDED, new Reason.NotRun(gaps))))
                        .toList();
    }

    /** Each gap in whole sentences. */
    public List<String> reasons() {
        return gaps.stream().map(Reason::text).toList();
    }

    /** Empty where all was run. */
    public String text() {
        return String.join(" ", reasons());
    }
}
