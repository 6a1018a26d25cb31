package org.brokercast.model.lifecycle;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;

/** What a fleet asks of a broker on average, while the broker keeps up. Working it out takes no longer for more clients. */
public final class FleetTraffic {
    /** The subscribers are counted for so many of a group's topics, evenly spread. */
    private static final int SAMPLED_TOPICS = 256;

    private final Roster roster;
    private final List<GroupTraffic> groups;
    private final double[][] deliveries;

    public FleetTraffic(Roster roster) {
        this.roster = roster;
        List<Group> all = roster.profile().groups();
        this.groups = IntStream.range(0, all.size())
                .mapToObj(place -> GroupTraffic.of(all.get(place), roster.size(place)))
                .toList();
        Topics topics = new Topics(roster, 0);
        this.deliveries = IntStream.range(0, all.size())
                .mapToObj(place -> deliveriesOf(place, topics))
                .toArray(double[][]::new);
    }

    private double[] deliveriesOf(int sender, Topics topics) {
        double[] byReceiver = new double[groups.size()];
        Group group = groups.get(sender).group();
        boolean personal = group.topic().personal();
        int count = personal ? roster.size(sender) : group.topics();
        int samples = group.active() ? Math.min(count, SAMPLED_TOPICS) : 0;
        for (int i = 0; i < samples; i++) {
            int number = (int) ((i + 0.5) * count / samples);
            int topic = topics.address(roster.first(sender) + (personal ? number : 0), Operation.PUBLISH, number);
            for (int address = topic; address >= 0; address = topics.nextMatch(topic, address)) {
                for (int receiver = 0; receiver < byReceiver.length; receiver++) {
                    double holders = holders(receiver, address, topics);
                    byReceiver[receiver] += (topics.shared(address) ? Math.min(1, holders) : holders) / samples;
                }
            }
        }
        return byReceiver;
    }

    /** How many clients of a group are subscribed to an address, on average. */
    private double holders(int place, int address, Topics topics) {
        GroupTraffic traffic = groups.get(place);
        Group group = traffic.group();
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

    /** In the profile's order. */
    public List<GroupTraffic> groups() {
        return groups;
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
