package org.brokercast.model.lifecycle;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/**
 * A moment in a profile's stages at which a broker may have the most to do.
 *
 * @param level the multiple of the profile's rates at which the clients send
 * @param drops the stages whose clients are coming back just then
 */
public record Peak(double level, List<LoadStage> drops) {
    /** The profile's own rates, without a drop. */
    public static final Peak STEADY = new Peak(1, List.of());

    /** Clients at a level of 0 are taken to send this rarely, since a rate cannot be 0. */
    private static final double LEAST_LEVEL = 1e-4;

    public Peak {
        drops = List.copyOf(drops);
    }

    /** The moment of the highest rates, and then that of each drop. Without stages, the profile's own rates alone. */
    public static List<Peak> all(Profile profile) {
        List<LoadStage> stages = profile.stages();
        double level = LoadStage.levelBefore(stages);
        double highest = level;
        List<Peak> peaks = new ArrayList<>();
        List<LoadStage> drops = new ArrayList<>();
        for (LoadStage stage : stages) {
            if (stage.drop() != null) {
                if (stage.drop().share() > 0) {
                    drops.add(stage);
                }
                continue;
            }
            LoadStage.Levels levels = stage.levels(level);
            double most = Math.max(levels.first(), levels.last());
            highest = Math.max(highest, most);
            // Those who were dropped come back during the stage that follows.
            if (!drops.isEmpty()) {
                peaks.add(new Peak(Math.max(level, most), drops));
                drops.clear();
            }
            level = levels.after();
        }
        peaks.add(0, new Peak(highest, List.of()));
        return peaks.stream().distinct().toList();
    }

    /** The moment of the highest rates. */
    public static Peak highest(Profile profile) {
        return all(profile).get(0);
    }

    /** Whether any clients of the profile are dropped. */
    public static boolean anyDrop(Profile profile) {
        return all(profile).size() > 1;
    }

    /** The profile without stages, whose clients keep sending at this level. */
    public Profile lasting(Profile profile) {
        Profile paced = level == 1 ? profile : profile.slower(1 / Math.max(LEAST_LEVEL, level));
        return new Profile(paced.groups(), profile.rampUpMs(), profile.exactTopics(), profile.connectRate(), List.of());
    }

    /** How many clients of the group at a place were dropped. */
    public int returning(Roster roster, int place) {
        String name = roster.profile().groups().get(place).name();
        double share = drops.stream()
                .filter(stage -> stage.group() == null || stage.group().equalsIgnoreCase(name))
                .mapToDouble(stage -> Objects.requireNonNull(stage.drop()).share())
                .sum();
        return (int) Math.round(Math.min(1, share) * roster.size(place));
    }

    /** The messages of a stream that the broker keeps for those clients until they are back. */
    public double missed(FleetTraffic traffic, MessageStream stream, int place) {
        double awayMs = traffic.groups().get(place).group().setup().connection().firstWaitMs();
        return new Away(traffic, place, awayMs).queued(stream)
                * returning(traffic.roster(), place)
                / traffic.roster().size(place);
    }
}
