package org.brokercast.engine.tally;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.ledger.LaneBook;
import org.brokercast.model.MachineException;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;

/**
 * Numbers the lanes of a load, and knows to whom their messages are due. A lane is one client's messages of one stream to
 * one topic, which is what MQTT keeps in order. An inbox is a subscriber, or all of a shared subscription.
 */
public final class Lanes implements LaneBook {
    /** What one lane costs one inbox that gets it, with room to spare. */
    private static final int BYTES_PER_PAIR = 200;

    public final Roster roster;
    public final Topics topics;
    private final boolean apart;
    private final MessageStream[] streams;
    private final double[] expiriesMs;
    private final int[] firstOfStream;
    private final int[] fanOutByAddress;
    private final int[] timedFanOutByAddress;

    /** By the index of the stream. */
    private final int[][] answerersByAddress;

    public Lanes(Roster roster) {
        this(roster, true);
    }

    /** Unless the lanes are kept {@code apart}, the clients of a group share one for each topic. That takes less memory, and hides their order. */
    public Lanes(Roster roster, boolean apart) {
        this.apart = apart;
        this.roster = roster;
        this.topics = new Topics(roster, 0);
        this.streams = roster.streams().toArray(MessageStream[]::new);
        this.expiriesMs = Stream.of(streams)
                .mapToDouble(stream -> stream.message().expiryMs())
                .toArray();
        firstOfStream = new int[streams.length + 1];
        Arrays.setAll(
                firstOfStream,
                i -> i == 0 ? 0 : firstOfStream[i - 1] + senders(streams[i - 1]) * streams[i - 1].topics());
        List<Group> groups = roster.profile().groups();
        fanOutByAddress = fanOuts(place -> true);
        timedFanOutByAddress =
                groups.stream().allMatch(Lanes::timed) ? fanOutByAddress : fanOuts(place -> timed(groups.get(place)));
        answerersByAddress = Stream.of(streams).map(this::answerers).toArray(int[][]::new);
    }

    /** Empty for a stream that is no request. */
    private int[] answerers(MessageStream request) {
        Set<Integer> places = Stream.of(streams)
                .filter(stream -> stream.answers(request))
                .map(MessageStream::place)
                .collect(Collectors.toSet());
        return places.isEmpty() ? new int[0] : fanOuts(places::contains);
    }

    /** A client with one topic may have that to itself. */
    private int senders(MessageStream stream) {
        return apart || stream.topics() == 1 ? roster.size(stream.place()) : 1;
    }

    public static boolean timed(Group group) {
        return group.setup().connection().readRate() == null;
    }

    private int[] fanOuts(IntPredicate countedPlace) {
        int[] inboxes = new int[topics.size()];
        IntStream.range(0, roster.clients())
                .filter(client -> inboxOf(client) == client && countedPlace.test(roster.place(client)))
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
        roster.streams().forEach(stream -> pairs.accept((long) roster.size(stream.place()) * stream.topics()));
        if (pairs.getSum() <= room) {
            Lanes lanes = new Lanes(roster);
            lanes.forEachTopic((address, senders) -> pairs.accept((long) senders * lanes.fanOutByAddress[address]));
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
        for (MessageStream stream : streams) {
            int clients = roster.size(stream.place());
            boolean personal = stream.topic().personal();
            for (int number = 0; number < (personal ? clients : stream.topics()); number++) {
                action.accept(topics.address(stream.index(), number, number), personal ? 1 : clients);
            }
        }
    }

    private IntStream matches(int address) {
        return IntStream.iterate(address, match -> match >= 0, match -> topics.nextMatch(address, match));
    }

    /** The streams of a client's group, with its will last. */
    public Stream<MessageStream> streamsOf(int client) {
        int place = roster.place(client);
        return Stream.of(streams).filter(stream -> stream.place() == place);
    }

    /** The addresses of all topics and filters whose subscribers get some of a client's messages. */
    public IntStream reached(int client) {
        return streamsOf(client)
                .flatMapToInt(stream -> IntStream.range(0, stream.topics())
                        .flatMap(topic -> matches(topics.address(stream.index(), roster.rank(client), topic))));
    }

    public int count() {
        return firstOfStream[streams.length];
    }

    /** The lane of a client's first topic in a stream, which those of its others follow. */
    public int first(MessageStream stream, int client) {
        return firstOfStream[stream.index()] + roster.rank(client) % senders(stream) * stream.topics();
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

    /** How many inboxes have a filter for the topic at an address. */
    public int fanOut(int address) {
        return fanOutByAddress[address];
    }

    /** The same without the slow consumers, whose latency is their own doing. */
    public int timedFanOut(int address) {
        return timedFanOutByAddress[address];
    }

    /** How many of them answer a stream's messages. */
    public int answerers(MessageStream stream, int address) {
        return asks(stream) ? answerersByAddress[stream.index()][address] : 0;
    }

    /** Whether another stream answers this one. */
    public boolean asks(MessageStream stream) {
        return answerersByAddress[stream.index()].length > 0;
    }

    public MessageStream streamOf(int lane) {
        return streams[streamIndexOf(lane)];
    }

    @Override
    public int streamIndexOf(int lane) {
        int index = 0;
        while (lane >= firstOfStream[index + 1]) {
            index++;
        }
        return index;
    }

    @Override
    public double expiryMsOf(int lane) {
        return expiriesMs[streamIndexOf(lane)];
    }

    /** The client that sends on a lane of a stream. */
    public int clientOf(MessageStream stream, int lane) {
        return roster.first(stream.place()) + (lane - firstOfStream[stream.index()]) / stream.topics();
    }

    /** Its place among that client's topics. */
    public int placeOf(MessageStream stream, int lane) {
        return (lane - firstOfStream[stream.index()]) % stream.topics();
    }

    @Override
    public int topicOf(int lane) {
        MessageStream stream = streamOf(lane);
        int within = lane - firstOfStream[stream.index()];
        return topics.address(stream.index(), within / stream.topics(), within % stream.topics());
    }

    /** Tells a message from all others of its run. */
    public static long messageKey(int lane, int number) {
        return (long) lane << Integer.SIZE | Integer.toUnsignedLong(number);
    }
}
