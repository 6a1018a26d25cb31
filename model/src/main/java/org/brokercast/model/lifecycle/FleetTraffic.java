package org.brokercast.model.lifecycle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;

/** What a fleet asks of a broker on average, while the broker keeps up. Working it out takes no longer for more clients. */
public final class FleetTraffic {
    /** The subscribers are counted for so many of a group's topics, evenly spread. */
    private static final int SAMPLED_TOPICS = 256;

    private final Roster roster;
    private final List<GroupTraffic> groups = new ArrayList<>();
    private final int[] entries;
    private final double[][] deliveries;

    public FleetTraffic(Roster roster) {
        this.roster = roster;
        List<Group> all = roster.profile().groups();
        Topics topics = new Topics(roster, 0);
        IntStream.range(0, all.size())
                .forEach(place -> groups.add(GroupTraffic.of(all.get(place), roster.size(place))));
        List<MessageStream> apart = roster.streams().stream()
                .filter(stream -> !all.get(stream.place()).streams().isEmpty())
                .toList();
        this.deliveries = new double[all.size() + apart.size()][all.size() + apart.size()];
        this.entries = roster.streams().stream()
                .mapToInt(stream -> apart.contains(stream) ? all.size() + apart.indexOf(stream) : stream.place())
                .toArray();
        roster.streams().stream()
                .filter(stream -> !stream.will() || apart.contains(stream))
                .forEach(stream -> countDeliveries(stream, topics));
        for (MessageStream stream : apart) {
            groups.add(GroupTraffic.of(
                    stream,
                    all.get(stream.place()),
                    roster.size(stream.place()),
                    sent(
                            stream,
                            (first, each) -> first.trigger() instanceof MessageStream.Repeated repeated
                                    ? repeated.rate().perSecond() * each
                                    : 0)));
        }
    }

    /** How many messages a stream has, where a function says that from those of one firing. Answers follow their requests. */
    private double sent(MessageStream stream, ToDoubleBiFunction<MessageStream, Double> firings) {
        if (stream.trigger() instanceof MessageStream.Answering answering) {
            MessageStream request = roster.streams().get(answering.request());
            return sent(request, firings) * deliveries(entryOf(request), stream.place());
        }
        return firings.applyAsDouble(stream, stream.perFiring(roster.size(stream.place())));
    }

    /** How many messages of a stream that stands in the profile a load of some length has. */
    public double sentIn(MessageStream stream, double ms) {
        return sent(
                stream,
                (first, each) -> each
                        * (first.trigger() instanceof MessageStream.Repeated repeated
                                ? (first.bursts()
                                        ? Math.ceil(ms / repeated.rate().periodMs())
                                        : ms / repeated.rate().periodMs())
                                : 1));
    }

    /** The messages of a stream in a second, from all its senders. */
    public double perSecond(MessageStream stream) {
        return groups.get(entryOf(stream)).perSecond(Operation.PUBLISH);
    }

    /** Where a stream's messages stand among the {@link #groups}. */
    public int entryOf(MessageStream stream) {
        return entries[stream.index()];
    }

    private void countDeliveries(MessageStream stream, Topics topics) {
        double[] byReceiver = deliveries[entryOf(stream)];
        int count = stream.topic().personal() ? roster.size(stream.place()) : stream.topics();
        int samples = Math.min(count, SAMPLED_TOPICS);
        for (int i = 0; i < samples; i++) {
            int number = (int) ((i + 0.5) * count / samples);
            int topic = topics.address(stream.index(), number, number);
            for (int address = topic; address >= 0; address = topics.nextMatch(topic, address)) {
                for (int receiver = 0; receiver < groups.size(); receiver++) {
                    double holders = holders(receiver, address, topics);
                    byReceiver[receiver] += (topics.shared(address) ? Math.min(1, holders) : holders) / samples;
                }
            }
        }
    }

    /** How many clients of a group are subscribed to an address, on average. */
    private double holders(int place, int address, Topics topics) {
        GroupTraffic traffic = groups.get(place);
        Group group = traffic.group();
        if (traffic.subscriptions() == 0) {
            return 0;
        }
        int first = roster.first(place);
        int last = first + traffic.clients() - 1;
        double each = traffic.subscriptions() / traffic.clients() / group.subscribable();
        for (int filter = 0; filter < Math.max(1, group.filters().size()); filter++) {
            int from = topics.address(first, Operation.SUBSCRIBE, filter);
            int to = topics.address(last, Operation.SUBSCRIBE, group.filters().isEmpty() ? group.topics() - 1 : filter);
            if (address >= from && address <= to) {
                boolean common = from == topics.address(last, Operation.SUBSCRIBE, filter);
                return common ? each * traffic.clients() : each;
            }
        }
        return 0;
    }

    public Roster roster() {
        return roster;
    }

    /** In the profile's order, and then the streams of those that have any, which receive nothing. */
    public List<GroupTraffic> groups() {
        return Collections.unmodifiableList(groups);
    }

    /** To how many clients of one group a publish of another goes, by their places in the profile. */
    public double deliveries(int sender, int receiver) {
        return deliveries[sender][receiver];
    }

    /** To how many clients in all a publish of a group goes. */
    public double deliveries(int sender) {
        return Arrays.stream(deliveries[sender]).sum();
    }

    /** The messages a second that all clients of a group get together. */
    public double receivedPerSecond(int receiver) {
        return IntStream.range(0, groups.size())
                .mapToDouble(sender -> groups.get(sender).perSecond(Operation.PUBLISH) * deliveries(sender, receiver))
                .sum();
    }

    public double deliveriesPerSecond() {
        return IntStream.range(0, groups.size())
                .mapToDouble(this::receivedPerSecond)
                .sum();
    }

    /** The deliveries of an average publish. The fleet must publish. */
    public double fanOut() {
        return deliveriesPerSecond() / publishesPerSecond();
    }

    public double publishesPerSecond() {
        return sum(group -> group.perSecond(Operation.PUBLISH));
    }

    /** Of all publishes; 0 where there are none. */
    public double meanPayloadBytes() {
        double publishes = publishesPerSecond();
        return publishes == 0
                ? 0
                : sum(group -> group.perSecond(Operation.PUBLISH)
                                * group.group().payload().meanBytes())
                        / publishes;
    }

    public double sum(ToDoubleFunction<GroupTraffic> figure) {
        return groups.stream().mapToDouble(figure).sum();
    }
}
