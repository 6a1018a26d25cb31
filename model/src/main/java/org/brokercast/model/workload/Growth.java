package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How the groups of a profile and their topics follow the size of the fleet. Groups go by their places. */
record Growth(List<Group> groups) {
    /** Refuses a {@code fixed} that cannot be kept to. */
    void check() {
        require(
                !groups.stream().allMatch(Group::fixed),
                "every group is fixed, so the fleet could have no other size. Leave out 'fixed' in the group that grows.");
        for (Group group : groups) {
            require(
                    grows(group) || !Boolean.FALSE.equals(group.scaling().fixed()),
                    "'" + group.name()
                            + "' has a count, and beside a group without one a count never grows. Give it a share in place of its count, or leave out 'fixed: false'.");
        }
    }

    /** Whether every group has a count, so that those that are not fixed are proportions. */
    boolean counted() {
        return groups.stream().allMatch(group -> group.count() > 0);
    }

    boolean grows(Group group) {
        return group.count() == 0 || (counted() && !group.fixed());
    }

    /** Stops where a group that is {@code multiplied} listens, and the profile leaves open whether it should grow. */
    void requireSaid(IntPredicate multiplied) {
        List<Group> open = IntStream.range(0, groups.size())
                .filter(multiplied)
                .mapToObj(groups::get)
                .filter(this::leftOpen)
                .toList();
        require(
                open.isEmpty(),
                "In a larger fleet, the clients of "
                        + open.stream().map(group -> "'" + group.name() + "'").collect(Collectors.joining(" and "))
                        + " would be multiplied too, and the profile does not say whether they should be. They subscribe, so that can multiply the deliveries many times over. Give "
                        + (open.size() == 1 ? "the group " : "each group ")
                        + (counted() ? "" : "a count and ")
                        + "'fixed: true' if it keeps its size, as a back end does, or 'fixed: false' if it grows with the fleet.");
    }

    /**
     * Nothing is open for clients that subscribe only to topics of their own, since those are the fleet, nor for the
     * only group that can grow, nor for one that was given a share.
     */
    private boolean leftOpen(Group group) {
        return group.scaling().fixed() == null
                && grows(group)
                && (group.count() > 0 || (!group.active() && group.share() == 1))
                && group.filters().stream().anyMatch(filter -> !filter.contains("{"))
                && groups.stream().filter(this::grows).count() > 1;
    }

    /** The groups in a fleet with so many clients in each. A {@code {n}} that names clients takes their numbers. */
    List<Group> sized(int[] sizes) {
        List<Group> sized = new ArrayList<>();
        for (Group group : groups) {
            int written = group.scaling().writtenTopics();
            sized.add(named(group)
                    .map(place -> groups.get(place).count() == 0
                            ? sizes[place]
                            : (int) Math.min(
                                    Profile.MAX_LOAD_CLIENTS,
                                    Math.round((double) written
                                            * sizes[place]
                                            / groups.get(place).count())))
                    .max()
                    .stream()
                    .mapToObj(group::inFleetWithTopics)
                    .findAny()
                    .orElse(group));
        }
        return sized;
    }

    /** The groups whose clients the {@code {n}} of a group's topic names: each subscribes or publishes to its own. */
    IntStream named(Group group) {
        TopicPattern topic = group.topic();
        boolean drawn = group.active() && topic.drawn();
        return IntStream.range(0, drawn ? groups.size() : 0).filter(place -> {
            Group other = groups.get(place);
            return (other.topic().personal() && other.topic().common().equals(topic.common()))
                    || other.filters().stream()
                            .anyMatch(filter ->
                                    filter.contains("{client") && topic.matchedBy(filter) == TopicPattern.OWN);
        });
    }
}
