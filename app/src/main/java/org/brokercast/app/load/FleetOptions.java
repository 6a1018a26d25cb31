package org.brokercast.app.load;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Rate;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.TopicPattern;
import org.brokercast.model.workload.Weights;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The clients of a load: a profile, or the short form of so many publishers and subscribers. */
final class FleetOptions {
    private static final int USUAL_PAYLOAD_BYTES = 64;

    @Option(names = "--publishers", paramLabel = "N", description = "Clients that publish, each to a topic of its own.")
    @Nullable
    Integer publishers;

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            description =
                    "Of each publisher, such as 1/s or 1/30s, or max: as fast as --in-flight allows (default: 1/s).")
    @Nullable
    String rate;

    @Option(
            names = "--subscribers",
            paramLabel = "N",
            description = "Clients that each get every message (default: 1).")
    @Nullable
    Integer subscribers;

    @Option(names = "--shared", description = "Make the subscribers one shared group, of which one gets each message.")
    @Nullable
    Boolean shared;

    @Option(names = "--payload", paramLabel = "BYTES", description = "Such as 256, 100..500 or 2KB (default: 64).")
    @Nullable
    String payload;

    @Option(names = "--qos", paramLabel = "0|1|2", description = "Of publishers and subscribers (default: 1).")
    @Nullable
    Integer qos;

    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description =
                    "Instead of the options above: a profile in YAML, or a built-in one such as telemetry, chargers, sparkplug, open-connect, open-fan-out, open-fan-in or open-point-to-point.")
    @Nullable
    String profile;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description = "The clients of all the profile's groups together (default: the sum of their counts).")
    @Nullable
    Integer clients;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description =
                    "Multiplies the counts of the groups that are not fixed, and the connect rate, as in --scale 0.1.")
    @Nullable
    Double scale;

    @Option(
            names = "--in-flight",
            paramLabel = "N",
            description =
                    "The most unacknowledged messages of a publisher (default: as many as the broker allows; 64 with --rate max).")
    @Nullable
    Integer inFlight;

    /** In a search for the most clients, groups without a count need no number to start from. */
    Roster roster(boolean findsClients) {
        InputException.require(
                (profile == null) != (publishers == null),
                "Say what the load is: either --publishers N, or --profile with a file or a built-in name.");
        InputException.require(
                scale == null || (scale > 0 && clients == null),
                "--scale takes a factor above 0, and does not go with --clients.");
        if (profile == null) {
            return shortForm(findsClients);
        }
        InputException.require(
                Stream.of(rate, subscribers, shared, payload, qos).allMatch(Objects::isNull),
                "--rate, --subscribers, --shared, --payload and --qos go with --publishers. A profile has keys of its own for them.");
        Profile named = withWindow(Profile.namedForLoad(profile, Path.of("")));
        if (findsClients) {
            named.scalable();
        }
        if (clients != null) {
            return Roster.ofLoad(named, clients);
        }
        boolean counted = named.groups().stream().allMatch(group -> group.count() > 0);
        return findsClients && !counted
                ? Roster.ofLoad(named, named.leastClients() + 49)
                : Roster.scaled(named, scale());
    }

    double scale() {
        return Objects.requireNonNullElse(scale, 1.0);
    }

    private Profile withWindow(Profile given) {
        return inFlight == null ? given : given.withInFlight(inFlight);
    }

    /** The publishers take whatever clients the subscribers leave, so that a search raises their number alone. */
    private Roster shortForm(boolean findsClients) {
        int senders = Objects.requireNonNull(publishers);
        int listeners = Objects.requireNonNullElse(subscribers, 1);
        InputException.require(
                clients == null && scale == null,
                "--clients and --scale go with --profile. Here, set --publishers and --subscribers.");
        InputException.require(
                senders >= 1 && listeners >= 0, "A load needs at least 1 publisher, and 0 or more subscribers.");
        String pace = Objects.requireNonNullElse(rate, "1/s").strip();
        Rate each = pace.equalsIgnoreCase("max") ? null : Rate.parse(pace.matches("[\\d.]+") ? pace + "/s" : pace);
        Payload sizes =
                payload == null ? new Payload(USUAL_PAYLOAD_BYTES, USUAL_PAYLOAD_BYTES) : Payload.parse(payload);
        Group usual = Profile.DEFAULT.main();
        int level = Objects.requireNonNullElse(qos, usual.qos());
        Group plain = usual.with(
                group -> group.topics(1).scaling(new Group.Scaling(null, 1)).qos(level));
        List<Group> groups = new ArrayList<>(List.of(plain.with(group -> group.name("publishers")
                .count(findsClients ? 0 : senders)
                .share(findsClients ? 1 : 0)
                .habit(Group.Habit.STAY)
                .think(each == null ? new Think(0, 0) : usual.think())
                .rate(each)
                .weights(Weights.PUBLISHING)
                .topic(new TopicPattern("{client}"))
                .payload(sizes))));
        if (listeners > 0) {
            groups.add(plain.with(group -> group.name("subscribers")
                    .count(listeners)
                    .share(0)
                    .habit(Group.Habit.LISTEN)
                    .weights(Weights.IDLE)
                    .filters(List.of(shared == null ? "#" : "$share/brokercast/#"))
                    .length(2)));
        }
        Profile made = withWindow(Profile.DEFAULT.withGroups(groups));
        return findsClients ? Roster.ofLoad(made, senders + listeners) : Roster.scaled(made, 1);
    }
}
