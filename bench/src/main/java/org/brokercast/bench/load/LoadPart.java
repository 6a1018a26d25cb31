package org.brokercast.bench.load;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;

/**
 * What a load counted for some of its streams, or for a group.
 *
 * @param waiting how many of its clients send nothing while they wait for the broker
 * @param early whether some of its messages were sent while the clients first connected
 */
record LoadPart(String name, Tally tally, double waiting, boolean early) {
    static LoadPart whole(Measured load) {
        return of("", load.total(), load, load.plan().roster().streams());
    }

    private static LoadPart of(String name, Tally tally, Measured load, List<MessageStream> streams) {
        Roster roster = load.plan().roster();
        // A client that keeps its connection and has a rate sends on schedule, and so is never held up.
        int waiting = streams.stream()
                .filter(stream -> stream.trigger() == MessageStream.Moment.GROUP_PACE)
                .mapToInt(stream -> {
                    Group group = roster.profile().groups().get(stream.place());
                    return group.standing() && group.rate() != null ? 0 : roster.size(stream.place());
                })
                .sum();
        return new LoadPart(name, tally, waiting, streams.stream().anyMatch(MessageStream::countsEarly));
    }

    /** With what the connections of their groups did. */
    static LoadPart of(String name, Measured load, List<MessageStream> streams) {
        Tally tally = load.total()
                .sum((index, group) -> streams.stream()
                        .anyMatch(stream -> index == Tally.NONE ? stream.place() == group : stream.index() == index));
        return of(name, tally, load, streams);
    }

    static LoadPart of(Measured load, MessageStream stream) {
        return of(stream.name(), load, List.of(stream));
    }

    /** What the group at a place sends or, if it only listens, what it gets. */
    static LoadPart ofGroup(Measured load, int place) {
        Group group = load.plan().profile().groups().get(place);
        List<MessageStream> all = load.plan().roster().streams();
        if (group.active()) {
            return of(
                    group.name(),
                    load,
                    all.stream()
                            .filter(stream -> stream.place() == place && !stream.will())
                            .toList());
        }
        Tally got = load.total()
                .sum((index, receiver) -> receiver == place
                        && (index == Tally.NONE || !all.get(index).will()));
        // For whom a message was that was never sent, or that went missing between workers, is not known.
        Tally sending = load.total()
                .sum((index, receiver) ->
                        receiver == Tally.NONE && all.get(index).reaches(group));
        Stream.of(Tally.Count.LOST, Tally.Count.UNSETTLED, Tally.Count.EXCUSED)
                .forEach(count -> got.add(Tally.Count.UNSETTLED, sending.get(count)));
        Stream.of(Tally.Count.NEVER_TIMED, Tally.Count.UNTIMED, Tally.Count.UNSENT_DUE)
                .forEach(count -> got.add(Tally.Count.UNTIMED, sending.get(count)));
        LoadPart senders = of(
                "",
                load,
                all.stream()
                        .filter(stream -> !stream.will() && stream.reaches(group))
                        .toList());
        got.stalls.add(senders.tally.stalls);
        got.correctedStalls.add(senders.tally.correctedStalls);
        return new LoadPart(group.name(), got, senders.waiting, senders.early);
    }

    /** The same for the group that a scope names. */
    static LoadPart ofGroup(Measured load, Scope scope) {
        List<Group> groups = load.plan().profile().groups();
        return ofGroup(
                load,
                IntStream.range(0, groups.size())
                        .filter(place -> scope.names(groups.get(place).name()))
                        .findFirst()
                        .orElseThrow());
    }

    boolean whole() {
        return name.isEmpty();
    }

    /** The answers that never came. */
    long unanswered() {
        return Math.max(0, tally.get(Tally.Count.ASKED) - tally.get(Tally.Count.ANSWERED));
    }
}
