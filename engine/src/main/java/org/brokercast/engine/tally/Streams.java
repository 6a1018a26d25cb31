package org.brokercast.engine.tally;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.brokercast.model.MachineException;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;

/**
 * Numbers the streams of a load, and knows to whom their messages are due. A stream is one client's messages to one
 * topic, which is what MQTT keeps in order. An inbox is a subscriber, or all of a shared subscription.
 */
public final class Streams {
    /** What one stream costs one inbox that gets it, with room to spare. */
    private static final int BYTES_PER_PAIR = 200;

    public final Roster roster;
    public final Topics topics;
    private final boolean apart;
    private final int[] firstOfGroup;
    private final int[] fanOutByAddress;
    private final int[] timedFanOutByAddress;

    public Streams(Roster roster) {
        this(roster, true);
    }

    /** Unless the streams are kept {@code apart}, the clients of a group share one for each topic. That takes less memory, and hides their order. */
    public Streams(Roster roster, boolean apart) {
        this.apart = apart;
        this.roster = roster;
        this.topics = new Topics(roster, 0);
        List<Group> groups = roster.profile().groups();
        firstOfGroup = new int[groups.size() + 1];
        Arrays.setAll(
                firstOfGroup,
                i -> i == 0
                        ? 0
                        : firstOfGroup[i - 1]
                                + (groups.get(i - 1).active()
                                        ? senders(i - 1) * groups.get(i - 1).topics()
                                        : 0));
        fanOutByAddress = fanOuts(group -> true);
        timedFanOutByAddress = groups.stream().allMatch(Streams::timed) ? fanOutByAddress : fanOuts(Streams::timed);
    }

    /** A client with one topic may have that to itself. */
    private int senders(int place) {
        return apart || roster.profile().groups().get(place).topics() == 1 ? roster.size(place) : 1;
    }

    public static boolean timed(Group group) {
        return group.setup().connection().readRate() == null;
    }

    private int[] fanOuts(Predicate<Group> counted) {
        int[] inboxes = new int[topics.size()];
        IntStream.range(0, roster.clients())
                .filter(client -> inboxOf(client) == client && counted.test(roster.group(client)))
                .flatMap(this::subscriptions)
                .forEach(address -> inboxes[address]++);
        int[] byAddress = new int[topics.size()];
        forEachTopic((address, senders) -> byAddress[address] =
                matches(address).map(match -> inboxes[match]).sum());
        return byAddress;
    }

    /** Refuses a load whose account would not fit into memory. */
    public static void check(Roster roster, int workers) {
        long room = workers * (Runtime.getRuntime().maxMemory() / BYTES_PER_PAIR);
        LongSummaryStatistics pairs = new LongSummaryStatistics();
        pairs.accept((long) roster.sum(group -> group.active() ? group.topics() : 0));
        if (pairs.getSum() <= room) {
            Streams streams = new Streams(roster);
            streams.forEachTopic((address, senders) -> pairs.accept((long) senders * streams.fanOutByAddress[address]));
        }
        if (pairs.getSum() > room) {
            throw new MachineException("Accounting for every message takes " + pairs.getSum()
                    + " combinations of publisher, topic and subscriber, and Java's memory holds " + room
                    + ". Give Java more, as with JAVA_OPTS=-Xmx8g, or use fewer topics or subscribers.");
        }
    }

    private interface TopicAction {
        void accept(int address, int senders);
    }

    private void forEachTopic(TopicAction action) {
        for (int client = 0; client < roster.clients(); ) {
            Group group = roster.group(client);
            int alike = group.topics() == 1 ? 1 : roster.size(roster.place(client));
            for (int topic = 0; group.active() && topic < group.topics(); topic++) {
                action.accept(topics.address(client, Operation.PUBLISH, topic), alike);
            }
            client += alike;
        }
    }

    private IntStream matches(int address) {
        return IntStream.iterate(address, match -> match >= 0, match -> topics.nextMatch(address, match));
    }

    /** The addresses of all topics and filters whose subscribers get some of a client's messages. */
    public IntStream reached(int client) {
        Group group = roster.group(client);
        return IntStream.range(0, group.active() ? group.topics() : 0)
                .flatMap(topic -> matches(topics.address(client, Operation.PUBLISH, topic)));
    }

    public int count() {
        return firstOfGroup[firstOfGroup.length - 1];
    }

    /** The stream of a client's first topic, which those of its others follow. */
    public int first(int client) {
        return firstOfGroup[roster.place(client)]
                + roster.rank(client)
                        % senders(roster.place(client))
                        * roster.group(client).topics();
    }

    /** The addresses of a client's filters. */
    public IntStream subscriptions(int client) {
        return IntStream.range(0, roster.group(client).filters().size())
                .map(filter -> topics.address(client, Operation.SUBSCRIBE, filter));
    }

    /** An inbox has the number of its first client. */
    public int inboxOf(int client) {
        return roster.group(client).sharedAs().isEmpty() ? client : client - roster.rank(client);
    }

    /** How many inboxes have a filter for one of a client's topics. */
    public int fanOut(int client, int topic) {
        return fanOutByAddress[topics.address(client, Operation.PUBLISH, topic)];
    }

    /** The same without the slow consumers, whose latency is their own doing. */
    public int timedFanOut(int client, int topic) {
        return timedFanOutByAddress[topics.address(client, Operation.PUBLISH, topic)];
    }

    /** The client that sends on a stream. */
    public int clientOf(int stream) {
        int place = 0;
        while (stream >= firstOfGroup[place + 1]) {
            place++;
        }
        return roster.first(place)
                + (stream - firstOfGroup[place])
                        / roster.profile().groups().get(place).topics();
    }

    /** The address of a stream's topic. */
    public int topicOf(int stream) {
        int client = clientOf(stream);
        return topics.address(client, Operation.PUBLISH, stream - first(client));
    }
}
