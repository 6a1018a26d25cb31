package org.brokercast.smc.forecast;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Range;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;

/** Compares a question with what a model's recording covered. */
record Coverage(StoredModel model, Cap cap) {
    /** A question may lie this far outside a recorded range without a warning. */
    private static final double LEEWAY = 1.15;

    private static final double MIX_LEEWAY = 0.05;
    private static final int ENOUGH_CASES = 4;

    List<String> warnings(List<Integer> clients, Profile profile) {
        List<String> warnings = new ArrayList<>();
        Cap recorded = model.origin().setup().broker().cap();
        if (!cap.equals(recorded)) {
            warnings.add("The broker was recorded " + recorded.phrase() + ", and is forecast " + cap.phrase()
                    + ". The interval is widened for that. To be sure, record with " + Setting.CPU.at(cap) + ".");
        }
        if (model.doubt().cases() < ENOUGH_CASES) {
            warnings.add("The recording has only " + Units.counted(model.doubt().cases(), "steady case")
                    + ", too few to know the model's error, "
                    + "so the intervals are wide. Record with " + Setting.PLAN.at("explore") + ".");
        }
        if (cases().allMatch(c -> c.profile().sessionMs() == 0) && profile.sessionMs() > 0) {
            warnings.add("The recording has no think time, so it saw a saturated broker alone. Record with "
                    + Setting.PLAN.at("explore") + option(profile) + ".");
        } else {
            aboutLoad(clients, profile).ifPresent(warnings::add);
        }
        List<String> differences = differences(profile);
        if (!differences.isEmpty()) {
            warnings.add("The recording did not cover this profile's " + String.join(", ", differences)
                    + ". Record with the same " + Setting.PROFILE + " and " + Setting.THINK + ".");
        }
        return warnings;
    }

    /** How many times the recorded load the asked cap can take. */
    double capRatio() {
        Cap recorded = model.origin().setup().broker().cap();
        return cap.limits() && recorded.limits() ? cap.percent() / recorded.percent() : 1;
    }

    /** The recorded loads, in clients of the given profile under the asked cap. */
    Range loads(Profile profile) {
        return Range.of(cases().mapToDouble(c -> capRatio() * c.load() / profile.pace()));
    }

    private Optional<String> aboutLoad(List<Integer> clients, Profile profile) {
        Range loads = loads(profile);
        double mostClients = Range.of(cases().mapToDouble(Case::clients)).max();
        double most = Math.min(loads.max(), 2 * capRatio() * mostClients);
        String outside = clients.stream()
                .filter(count -> !near(count, new Range(loads.min(), most)))
                .map(String::valueOf)
                .collect(Collectors.joining(","));
        long least = Math.round(Math.min(loads.min(), most));
        return outside.isEmpty()
                ? Optional.empty()
                : Optional.of("The recording covers the load of " + (least == Math.round(most) ? "" : least + " to ")
                        + Units.counted(Math.round(most), "client") + ", so the answer for " + outside
                        + " is an extrapolation. Record with " + Setting.CLIENTS.at(outside) + option(profile) + ".");
    }

    private static String option(Profile profile) {
        return profile.groups().size() == 1 && profile.main().rate() == null
                ? " " + Setting.THINK.at(profile.main().think())
                : " and this profile";
    }

    private List<String> differences(Profile profile) {
        List<Profile> alike = cases().map(Case::profile)
                .filter(recorded -> outline(recorded).equals(outline(profile)))
                .toList();
        if (alike.isEmpty()) {
            return List.of("groups");
        }
        Set<String> differences = new LinkedHashSet<>();
        for (int i = 0; i < profile.groups().size(); i++) {
            int index = i;
            List<Group> recorded =
                    alike.stream().map(other -> other.groups().get(index)).toList();
            differences.addAll(differences(profile.groups().get(index), recorded));
        }
        return List.copyOf(differences);
    }

    private static List<?> outline(Profile profile) {
        return profile.groups().stream()
                .map(group -> List.of(
                        group.count(),
                        group.share(),
                        group.habit(),
                        group.rate() == null,
                        group.topic(),
                        group.filters()))
                .toList();
    }

    private static List<String> differences(Group group, List<Group> recorded) {
        Map<String, ToDoubleFunction<Group>> aspects = new LinkedHashMap<>();
        aspects.put(group.rate() == null ? "think time" : "rate", Group::gapMs);
        aspects.put("payload size", g -> g.payload().meanBytes());
        aspects.put("number of topics", Group::topics);
        aspects.put("session length", Group::length);
        aspects.put("QoS", Group::qos);
        List<String> differences = new ArrayList<>();
        aspects.forEach((name, aspect) -> {
            if (!near(aspect.applyAsDouble(group), Range.of(recorded.stream().mapToDouble(aspect)))) {
                differences.add(name);
            }
        });
        for (Operation operation : Operation.ALL) {
            Range shares =
                    Range.of(recorded.stream().mapToDouble(g -> g.weights().share(operation)));
            double share = group.weights().share(operation);
            if (share < shares.min() - MIX_LEEWAY || share > shares.max() + MIX_LEEWAY) {
                differences.add("share of " + operation);
            }
        }
        return differences;
    }

    private static boolean near(double value, Range range) {
        return value >= range.min() / LEEWAY && value <= range.max() * LEEWAY;
    }

    private Stream<Case> cases() {
        return model.origin().cases().stream();
    }
}
