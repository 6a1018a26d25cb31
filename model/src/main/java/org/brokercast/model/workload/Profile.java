package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * How clients behave.
 *
 * @param rampUpMs over how long the clients start, where that is longer than a session
 * @param exactTopics whether topics go without the run's own level
 * @param connectRate how fast the clients of a load connect, all groups together
 * @param stages how a load changes in time
 */
@RecordBuilder
public record Profile(
        List<Group> groups,
        double rampUpMs,
        boolean exactTopics,
        @Nullable Rate connectRate,
        List<LoadStage> stages) implements ProfileBuilder.With {
    /** The usage profile of mqttCheck. */
    public static final Profile DEFAULT = new Profile(new Think(0, 500), Weights.DEFAULT, 100, Payload.USUAL, 1, 10);

    /** The most clients in a case, or in a simulation that follows each of them. */
    public static final int MAX_CLIENTS = 100_000;

    /** The most clients of a load, or of a forecast with the queue model. */
    public static final int MAX_LOAD_CLIENTS = 2_000_000;

    private static final int MAX_STAGES = 1000;
    public static final int MAX_GROUPS = 32;
    private static final int USUAL_CLIENTS = 100;

    public Profile {
        groups = List.copyOf(groups);
        require(groups.size() <= MAX_GROUPS, "a profile has at most " + MAX_GROUPS + " groups.");
        require(
                groups.stream().anyMatch(group -> group.active() || group.idle()),
                "a profile needs a group that does more than listen.");
        Stream<String> names = groups.stream().map(group -> group.name().toLowerCase(Locale.ROOT));
        require(names.distinct().count() == groups.size(), "two groups have the same name. Rename one.");
        List<MessageStream> streams = FleetStreams.of(groups);
        FleetStreams.check(groups, streams);
        Topics.check(groups, streams);
        new Growth(groups).check();
        stages = List.copyOf(stages);
        require(stages.size() <= MAX_STAGES, "a profile has at most " + MAX_STAGES + " stages.");
        require(
                stages.isEmpty() || stages.get(stages.size() - 1).drop() == null,
                "a drop needs time after it. End the stages with one such as {hold: 30s}.");
        for (LoadStage stage : stages) {
            require(
                    stage.group() == null
                            || groups.stream().anyMatch(group -> group.name().equalsIgnoreCase(stage.group())),
                    "a drop names the group '" + stage.group() + "', which the profile lacks.");
        }
        require(connectRate == null || rampUpMs == 0, "give either rampUp or connectRate, not both.");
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
                        Group.KEEP_ALIVE_SECONDS,
                        ClientSetup.USUAL,
                        List.of(),
                        new Group.Scaling(null, topics))),
                0,
                false,
                null,
                List.of());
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
        return Documents.readYaml(file, Profile.class).in(file.toAbsolutePath().resolveSibling(""));
    }

    /** The same, with the paths in it starting at {@code folder}. */
    public Profile in(Path folder) {
        return each(group -> group.withSetup(group.setup().in(folder)).forming(form -> form.in(folder)));
    }

    /** Refuses a profile whose clients run no sessions that could be recorded. */
    public Profile withSessions() {
        require(
                groups.stream().noneMatch(Group::needsLoad),
                "the profile has streams or an offlineBuffer, which this command cannot record. Test such a fleet with 'load', and forecast it with 'size'.");
        return sending();
    }

    /** Refuses a profile whose clients only hold connections. */
    public Profile sending() {
        require(
                active().findAny().isPresent(),
                "the profile's clients only connect, so it suits 'load' alone. Add a group that sends.");
        return this;
    }

    /** For a search over the number of clients: refuses a profile that does not say whether its listeners grow. */
    public Profile scalable() {
        growth().requireSaid(place -> true);
        return this;
    }

    /** A built-in profile, or else a file, whose path starts at {@code folder}. It runs sessions, in a fleet of any size. */
    public static Profile named(String name, Path folder) {
        return namedForLoad(name, folder).withSessions().scalable();
    }

    /** The same, which may also be one whose clients only connect, or that suits a fleet of one size alone. */
    public static Profile namedForLoad(String name, Path folder) {
        return BuiltInProfiles.named(name, folder).orElseGet(() -> read(folder.resolve(name)));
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
        return checkFilled(checkClients(clients));
    }

    int checkFilled(int clients) {
        require(
                clients >= leastClients(),
                "the profile's groups need at least " + leastClients() + " clients, not " + clients + ".");
        return clients;
    }

    /** One client for each group that grows with the fleet, and the counts of the others. */
    public int leastClients() {
        Growth growth = growth();
        return groups.stream()
                .mapToInt(group -> growth.grows(group) ? 1 : group.count())
                .sum();
    }

    /** Its streams, for the counts that it gives. A {@link Roster} has those of a fleet. */
    public List<MessageStream> streams() {
        return FleetStreams.of(groups);
    }

    /** Whether any group has {@code streams}. */
    public boolean streamed() {
        return groups.stream().anyMatch(group -> !group.streams().isEmpty());
    }

    /** A name as a requirement holds it. */
    public static String plainName(String name) {
        return name.replace(" ", "").toLowerCase(Locale.ROOT);
    }

    /** Whether the group at a place grows with the fleet. */
    public boolean grows(int place) {
        return growth().grows(groups.get(place));
    }

    Growth growth() {
        return new Growth(groups);
    }

    /** The same in a fleet with so many clients in each group. */
    Profile sized(int[] sizes) {
        List<Group> sized = growth().sized(sizes);
        return sized.equals(groups) ? this : withGroups(sized);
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
        require(!streamed(), "A think time has no effect on streams. Change their rates in the profile.");
        return each(group -> group.paced(think, null));
    }

    /** Think times, periods and the ramp-up, all {@code factor} times as long. */
    public Profile slower(double factor) {
        return each(group -> group.rate() == null
                        ? group.paced(group.think().times(factor), null)
                        : group.paced(group.think(), group.rate().slower(factor)))
                .eachStream(stream -> stream.rate() == null
                        ? stream
                        : stream.withRate(stream.rate().slower(factor)))
                .withRampUpMs(Math.rint(rampUpMs * factor));
    }

    /** Changes the weights of every group. */
    public Profile mixed(UnaryOperator<Weights> change) {
        return each(group -> group.withWeights(change.apply(group.weights())));
    }

    /** Has the groups that subscribe to what they publish share fewer topics, so that more messages are delivered. */
    public Profile atMostTopics(int most) {
        return each(g -> g.filters().isEmpty()
                        && g.weights().publish() > 0
                        && g.weights().subscribe() > 0
                ? g.writtenWithTopics(Math.min(most, g.topics()))
                : g);
    }

    /** The highest QoS of any message, subscription or will. */
    public int highestQos() {
        return IntStream.concat(
                        streams().stream().mapToInt(MessageStream::qos),
                        groups.stream()
                                .mapToInt(group -> Math.max(
                                        group.idle()
                                                        || (group.filters().isEmpty()
                                                                && !group.streams()
                                                                        .isEmpty())
                                                ? 0
                                                : group.qos(),
                                        group.setup().connection().willQos())))
                .max()
                .orElseThrow();
    }

    /** Refuses a fleet that needs a higher QoS than its broker allows. */
    public void requireQos(int allowed) {
        require(
                highestQos() <= allowed,
                "The broker allows at most QoS " + allowed + ", so it cannot carry a fleet at QoS " + highestQos()
                        + ". Lower the fleet's QoS, or measure a broker that allows more.");
    }

    /** Lowers the QoS of messages, subscriptions and wills. A broker refuses a connect whose will asks for too much. */
    public Profile atMostQos(int most) {
        return each(group -> group.withQos(Math.min(most, group.qos())).connecting(habits -> habits.atMostQos(most)))
                .eachStream(stream -> stream.withQos(Math.min(most, stream.level())));
    }

    /** Gives every group this QoS. */
    public Profile withQos(int qos) {
        return each(group -> group.withQos(qos)).eachStream(stream -> stream.withQos(qos));
    }

    /** Gives this payload size to all messages but those that are sent once, or on a connect. */
    public Profile withPayload(Payload payload) {
        return each(group -> group.active() && group.streams().isEmpty() ? group.withPayload(payload) : group)
                .eachStream(stream ->
                        stream.rate() != null || stream.answers() != null ? stream.withPayload(payload) : stream);
    }

    /** The same fleet in its steady state: without stages, a pace of connecting, slow consumers, or a wait before an answer. */
    public Profile steady() {
        return each(group -> group.connecting(
                        habits -> new ConnectionHabits(habits.session(), habits.will(), null, null, null, null)))
                .eachStream(stream -> stream.withAfter(null))
                .level()
                .withRampUpMs(0);
    }

    /** The same fleet, whose messages are not retained. */
    public Profile withoutRetaining() {
        return each(group -> group.forming(form -> form.withRetain(null)));
    }

    /** Whether all clients connect and subscribe once, and then at most publish. */
    public boolean standing() {
        return groups.stream().allMatch(Group::standing);
    }

    /** Whether some clients subscribe and leave again, so that the profile alone does not say to whom a message is due. */
    public boolean changesSubscriptions() {
        return groups.stream()
                .anyMatch(group -> !group.standing()
                        && (group.subscribesAtOnce() || group.weights().subscribe() > 0));
    }

    /** Whether its stages change its load. */
    public boolean varies() {
        return stages.stream().anyMatch(stage -> stage.hold() == null);
    }

    /** Without its stages and its pace of connecting. */
    public Profile level() {
        return with(profile -> profile.connectRate(null).stages(List.of()));
    }

    /** As a recording ran it whose setup does not say that it follows the profile. */
    public Profile oneAtATime() {
        return steady().withRampUpMs(rampUpMs)
                .each(group -> group.pipelined() ? group.connecting(habits -> habits.withInFlight(1)) : group);
    }

    /** How long its stages last. */
    public double stagesMs() {
        return stages.stream().mapToDouble(stage -> Units.toMs(stage.length())).sum();
    }

    /** The same operations in short sessions, steadily and with this think time. */
    public Profile hurried(Think think, int mostLength) {
        return steady().each(g -> g.active() && g.streams().isEmpty()
                ? g.paced(think, null).withLength(Math.min(mostLength, g.length()))
                : g);
    }

    /** Gives every group this in-flight window. */
    public Profile withInFlight(int most) {
        return each(group -> group.connecting(habits -> habits.withInFlight(most)));
    }

    /** Whether a broker sees more than made-up client ids, the logins of its entry, and plain messages below the run's own level. */
    public boolean describesFleet() {
        return exactTopics
                || groups.stream()
                        .anyMatch(group -> !group.setup().equals(ClientSetup.USUAL)
                                || !group.streams().isEmpty()
                                || !group.sharedAs().isEmpty()
                                || group.topic().text().contains("{username}"));
    }

    private Profile eachStream(UnaryOperator<StreamSpec> change) {
        return streamed() ? each(group -> group.streaming(change)) : this;
    }

    private Profile each(UnaryOperator<Group> change) {
        return withGroups(groups.stream().map(change).toList());
    }

    /** How long the slowest group's session lasts on average, on a broker that answers at once. */
    public double sessionMs() {
        return active().mapToDouble(group -> group.length() * group.gapMs())
                .max()
                .orElseThrow();
    }

    /** About how many operations a client that runs sessions sends per ms, while the broker keeps up. */
    public double pace() {
        Roster roster = Roster.ofFleet(this, Math.min(MAX_LOAD_CLIENTS, leastClients() + USUAL_CLIENTS));
        return roster.sum(Group::pace) / roster.active();
    }

    /** For a sentence: {@code think 0..500ms}, or {@code devices at 1/s}. */
    public String pacing() {
        return active().map(group -> (groups.size() == 1 ? "" : group.name() + " ")
                        + (!group.streams().isEmpty()
                                ? "sending "
                                        + Units.listed(group.streams().stream()
                                                .map(StreamSpec::name)
                                                .toList())
                                : group.rate() == null
                                        ? "pausing " + group.think().phrase() + " before each operation"
                                        : "sending " + group.rate().phrase()))
                .collect(Collectors.joining(", "));
    }
}
