package org.brokercast.model.session;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;

/**
 * How clients behave.
 *
 * @param rampUpMs over how long the clients start, where that is longer than a session
 */
public record Profile(List<Group> groups, double rampUpMs) {
    /** The usage profile of mqttCheck. */
    public static final Profile DEFAULT =
            new Profile(new Think(0, 500), Weights.DEFAULT, 100, new Payload(12, 64), 1, 10);

    /** The most clients in a case or a forecast. */
    public static final int MAX_CLIENTS = 100_000;

    private static final List<String> BUILT_IN = List.of("thesis", "fan-out", "reconnect-storm", "telemetry");
    private static final int MAX_GROUPS = 32;
    private static final int USUAL_CLIENTS = 100;

    public Profile {
        groups = List.copyOf(groups);
        require(groups.size() <= MAX_GROUPS, "a profile has at most " + MAX_GROUPS + " groups.");
        require(groups.stream().anyMatch(Group::active), "a profile needs a group that does more than listen.");
        Stream<String> names = groups.stream().map(group -> group.name().toLowerCase(Locale.ROOT));
        require(names.distinct().count() == groups.size(), "two groups have the same name. Rename one.");
        Topics.check(groups);
    }

    /** One group, whose sessions start from nothing and use numbered topics. */
    public Profile(Think think, Weights weights, int topics, Payload payload, int qos, int length) {
        this(
                List.of(new Group(
                        Group.ONLY,
                        0,
                        1,
                        Group.Habit.VISIT,
                        think,
                        null,
                        weights,
                        TopicPattern.NUMBERED,
                        topics,
                        List.of(),
                        payload,
                        qos,
                        length,
                        Group.KEEP_ALIVE_SECONDS)),
                0);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Profile of(ProfileText text) {
        return text.toProfile();
    }

    @JsonValue
    ProfileText text() {
        return ProfileText.of(this);
    }

    /** Reads a YAML file. A key that it leaves out keeps its default. */
    public static Profile read(Path file) {
        return Documents.readYaml(file, Profile.class);
    }

    /** A built-in profile, or else a file, whose path starts at {@code folder}. */
    public static Profile named(String name, Path folder) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        if (BUILT_IN.contains(lower)) {
            return Documents.readYamlResource(Profile.class, lower + ".yaml", Profile.class);
        }
        if (lower.matches("[\\w -]*") && !Files.exists(folder.resolve(name))) {
            throw new InputException("'" + name + "' is neither a file nor a built-in profile. Those are "
                    + String.join(", ", BUILT_IN) + ".");
        }
        return read(folder.resolve(name));
    }

    /** Refuses a number of clients outside the limits. */
    public static int checkClients(int clients) {
        require(
                clients >= 1 && clients <= MAX_CLIENTS,
                "clients must lie between 1 and " + MAX_CLIENTS + ", not " + clients + ".");
        return clients;
    }

    /** Refuses a number of clients that cannot fill the groups. */
    public int check(int clients) {
        require(
                checkClients(clients) >= leastClients(),
                "the profile's groups need at least " + leastClients() + " clients, not " + clients + ".");
        return clients;
    }

    /** Every count, and one client for each other group. Where all groups have counts, those are proportions. */
    public int leastClients() {
        return scalesAsAWhole()
                ? groups.size()
                : groups.stream().mapToInt(group -> Math.max(1, group.count())).sum();
    }

    boolean scalesAsAWhole() {
        return groups.stream().allMatch(group -> group.count() > 0);
    }

    /** The first group that runs sessions. */
    public Group main() {
        return active().findFirst().orElseThrow();
    }

    private Stream<Group> active() {
        return groups.stream().filter(Group::active);
    }

    /** Gives every group this think time, in place of its own or of its rate. */
    public Profile withThink(Think think) {
        return each(group -> group.paced(think, null), rampUpMs);
    }

    /** Think times, periods and the ramp-up, all {@code factor} times as long. */
    public Profile slower(double factor) {
        return each(
                group -> group.rate() == null
                        ? group.paced(group.think().times(factor), null)
                        : group.paced(group.think(), group.rate().slower(factor)),
                Math.rint(rampUpMs * factor));
    }

    /** Changes the weights of every group. */
    public Profile mixed(UnaryOperator<Weights> change) {
        return each(g -> g.with(g.think(), g.rate(), change.apply(g.weights()), g.qos(), g.length()), rampUpMs);
    }

    public Profile atMostQos(int most) {
        return each(g -> g.with(g.think(), g.rate(), g.weights(), Math.min(most, g.qos()), g.length()), rampUpMs);
    }

    /** The same operations in short sessions, with this think time and no ramp-up. */
    public Profile hurried(Think think, int mostLength) {
        return each(
                g -> g.active() ? g.with(think, null, g.weights(), g.qos(), Math.min(mostLength, g.length())) : g, 0);
    }

    private Profile each(UnaryOperator<Group> change, double otherRampUpMs) {
        return new Profile(groups.stream().map(change).toList(), otherRampUpMs);
    }

    /** How long the slowest group's session lasts on average, on a broker that answers at once. */
    public double sessionMs() {
        return active().mapToDouble(group -> group.length() * group.gapMs())
                .max()
                .orElseThrow();
    }

    /** About how many operations a client that runs sessions sends per ms, while the broker keeps up. */
    public double pace() {
        Roster roster = new Roster(this, Math.min(MAX_CLIENTS, leastClients() + USUAL_CLIENTS));
        return roster.sum(Group::pace) / roster.active();
    }

    /** For a sentence: {@code think 0..500ms}, or {@code devices at 1/s}. */
    public String pacing() {
        return active().map(group -> (groups.size() == 1 ? "" : group.name() + " ")
                        + (group.rate() == null ? "think " + group.think() : "at " + group.rate()))
                .collect(Collectors.joining(", "));
    }
}
