package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.brokercast.model.Defaults;
import org.brokercast.model.session.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Clients that behave alike.
 *
 * @param count how many there are, or 0 where {@code share} decides
 * @param share their part of the clients that are in no counted group
 * @param rate where present, it takes the place of the think time
 * @param topics how many numbers {@code topic} takes; each is as likely as any other
 * @param filters what they subscribe to; without any, they subscribe to their topics
 * @param length operations per session
 * @param streams where it has any, they take the place of its own pace, topic, payload and message
 * @param scaling what becomes of it in a larger or smaller fleet
 */
@RecordBuilder
public record Group(
        String name,
        int count,
        double share,
        Habit habit,
        Think think,
        @Nullable Rate rate,
        Weights weights,
        TopicPattern topic,
        int topics,
        List<String> filters,
        Payload payload,
        int qos,
        int length,
        int keepAliveSeconds,
        ClientSetup setup,
        List<StreamSpec> streams,
        Scaling scaling)
        implements GroupBuilder.With {
    /** The name of the group of a profile that lists none. */
    static final String ONLY = "clients";

    static final String NAME = "\\p{L}[\\p{L}\\p{M}\\p{N} _-]{0,39}";

    public static final int KEEP_ALIVE_SECONDS = 60;

    /** One for each client of the largest fleet. */
    private static final int MAX_TOPICS = Profile.MAX_LOAD_CLIENTS;

    private static final int MAX_LENGTH = 10_000;
    private static final int MAX_FILTERS = 100;
    private static final int MAX_KEEP_ALIVE_SECONDS = 65_535;
    private static final double MAX_SHARE = 1e9;

    /** About how long an operation takes near a broker's knee, which bounds the pace as think times shrink. */
    private static final double USUAL_LATENCY_MS = 3;

    /** What becomes of a client's connection and subscriptions between sessions. */
    public enum Habit {
        /** Every session starts from nothing, and is tidied up. */
        VISIT,
        /** They last, and each session goes on where the one before it ended. */
        STAY,
        /** The client connects, subscribes to any filters, and does nothing more. */
        LISTEN
    }

    /**
     * What the profile says of a group in a fleet of another size.
     *
     * @param fixed whether it keeps its count; absent where the profile does not say
     * @param writtenTopics its {@code topics} as they stand in the profile, from which those in a {@link Roster} may differ
     */
    public record Scaling(@Nullable Boolean fixed, int writtenTopics) {}

    public Group {
        filters = List.copyOf(filters);
        streams = List.copyOf(streams);
        require(
                name.matches(NAME),
                "a group's name starts with a letter, and has at most 40 letters, digits, spaces, - and _.");
        require(
                count <= Profile.MAX_LOAD_CLIENTS
                        && share <= MAX_SHARE
                        && (count == 0 ? share > 0 : count > 0 && share == 0),
                "give either a count from 1 to " + Profile.MAX_LOAD_CLIENTS + ", or a share above 0.");
        require(count > 0 || !Boolean.TRUE.equals(scaling.fixed), "a group that is fixed needs a count.");
        require(topics >= 1 && topics <= MAX_TOPICS, "topics must lie between 1 and " + MAX_TOPICS + ".");
        require(length >= 1 && length <= MAX_LENGTH, "length must lie between 1 and " + MAX_LENGTH + ".");
        require(qos >= 0 && qos <= 2, "qos must be 0, 1 or 2.");
        require(
                keepAliveSeconds >= 0 && keepAliveSeconds <= MAX_KEEP_ALIVE_SECONDS,
                "keepAlive must lie between 0 and " + MAX_KEEP_ALIVE_SECONDS + "s.");
        require(filters.size() <= MAX_FILTERS, "a group has at most " + MAX_FILTERS + " filters.");
        filters.forEach(TopicPattern::checkFilterTemplate);
        boolean enoughToSubscribeTo =
                habit == Habit.VISIT && (filters.isEmpty() ? topics : filters.size()) >= length - 1;
        require(
                habit == Habit.LISTEN
                        || weights.publish() + weights.disconnect() > 0
                        || (weights.subscribe() > 0 && (weights.unsubscribe() > 0 || enoughToSubscribeTo)),
                "these weights leave a connected client with nothing to do. Give publish or disconnect a weight.");
        payload = setup.message().sizes(payload);
        require(
                filters.stream().map(TopicPattern::shareOf).distinct().count() <= 1,
                "either all filters of a group are shared, under one name, or none is.");
        require(
                habit == Habit.LISTEN
                        || !streams.isEmpty()
                        || filters.stream()
                                .allMatch(filter -> TopicPattern.shareOf(filter).isEmpty()),
                "a shared subscription needs a group with listen: true, or with streams.");
        require(
                setup.connection().buffered() == 0
                        || habit == Habit.LISTEN
                        || !streams.isEmpty()
                        || (habit == Habit.STAY && rate != null && weights.share(Operation.PUBLISH) == 1),
                "an offlineBuffer needs streams, or a group with stay: true and a rate that only publishes.");
        require(
                !topic.text().contains("{username}") || !filters.isEmpty() || weights.subscribe() == 0,
                "clients cannot subscribe to their own topic where its {username} comes from the logins. Add stay: true, or give filters.");
        require(
                setup.connection().session() != ConnectionHabits.SessionKind.CLEAN || weights.disconnect() == 0,
                "clients that disconnect within a session resume it, so it cannot be clean. Add stay: true, or give disconnect the weight 0.");
    }

    /** What {@code {id}} stands for in the topics of a group. */
    static String idTemplate(Identity identity, String name) {
        return Objects.requireNonNullElse(identity.clientId(), name.replace(' ', '-') + "-{client}");
    }

    /** Whether the profile says that it keeps its count. */
    boolean fixed() {
        return Boolean.TRUE.equals(scaling.fixed);
    }

    /** The {@code $share/NAME/} under which its clients share their subscriptions; else nothing. */
    public String sharedAs() {
        return filters.isEmpty() ? "" : TopicPattern.shareOf(filters.get(0));
    }

    /** Whether its clients connect and subscribe once, and then at most publish. */
    public boolean standing() {
        return !active() || (habit == Habit.STAY && weights.share(Operation.PUBLISH) == 1);
    }

    /** Whether only a load can run its clients, and no recording. */
    public boolean needsLoad() {
        return !streams.isEmpty() || (active() && setup.connection().buffered() > 0);
    }

    /** Whether its clients connect before the others, so that they miss nothing that those send when they connect. */
    public boolean connectsFirst() {
        boolean quiet = streams.stream().allMatch(stream -> stream.when() == null);
        return !active()
                || (!streams.isEmpty()
                        && !filters.isEmpty()
                        && (fixed() || (quiet && filters.stream().anyMatch(filter -> !filter.contains("{")))));
    }

    /** Whether its clients subscribe, in their sessions, to such topics. */
    boolean subscribesTo(TopicPattern other) {
        return filters.isEmpty() && weights.subscribe() > 0 && topic.common().equals(other.common());
    }

    Group streaming(UnaryOperator<StreamSpec> change) {
        return streams.isEmpty()
                ? this
                : withStreams(streams.stream().map(change).toList());
    }

    /** Whether its clients publish as fast as their window allows. */
    public boolean unpaced() {
        return active() && gapMs() == 0;
    }

    /** Whether its clients publish without waiting for the last answer. Those with a think time pause after each answer. */
    public boolean pipelined() {
        return active() && standing() && (rate != null || (unpaced() && qos > 0));
    }

    /** The most publishes that a client has under way, unless its broker allows fewer. A schedule needs no window of ours. */
    public int window() {
        return Objects.requireNonNullElse(
                setup.connection().inFlight(), unpaced() ? Defaults.IN_FLIGHT : ConnectionHabits.MOST_IN_FLIGHT);
    }

    /** Whether the broker keeps a client's session while it is away. Unless the profile says, only those that come and go have one. */
    public boolean keepsSession() {
        ConnectionHabits.SessionKind kind = setup.connection().session();
        return kind == null ? !standing() : kind == ConnectionHabits.SessionKind.KEPT;
    }

    /** Whether its clients only hold a connection. */
    boolean idle() {
        return !active() && filters.isEmpty();
    }

    /** The same, as if the profile had so many topics. */
    Group writtenWithTopics(int other) {
        return with(group -> group.topics(other).scaling(new Scaling(scaling.fixed, other)));
    }

    /** The same in a fleet for which its topics are so many. Clients that only subscribe keep enough for a session. */
    Group inFleetWithTopics(int other) {
        boolean onlySubscribes = weights.share(Operation.SUBSCRIBE) == 1 && filters.isEmpty();
        return withTopics(Math.max(other, onlySubscribes ? length - 1 : 1));
    }

    /** Changes the messages of the group and of its streams. */
    Group forming(UnaryOperator<MessageForm> change) {
        return withSetup(setup.withMessage(change.apply(setup.message()))).streaming(stream -> stream.forming(change));
    }

    Group connecting(UnaryOperator<ConnectionHabits> change) {
        return withSetup(setup.withConnection(change.apply(setup.connection())));
    }

    /** Whether its clients run sessions that count. */
    public boolean active() {
        return habit != Habit.LISTEN;
    }

    /** How many subscriptions a client can hold. */
    public int subscribable() {
        return filters.isEmpty() ? topics : filters.size();
    }

    /** Filters that no weight ever chooses are subscribed to right after the connect. */
    public boolean subscribesAtOnce() {
        return !filters.isEmpty() && weights.subscribe() == 0;
    }

    /** The mean time from one operation to the next, on a broker that answers at once. */
    public double gapMs() {
        if (!streams.isEmpty()) {
            return 1000
                    / Math.max(
                            Rate.LEAST,
                            streams.stream()
                                    .mapToDouble(stream -> stream.rate() == null
                                            ? 0
                                            : stream.rate().perSecond())
                                    .sum());
        }
        return rate == null ? think.meanMs() : rate.periodMs();
    }

    /** The pause before an operation, for a uniform draw from [0, 1). At a fixed rate, the period. */
    public double pickGapMs(double draw) {
        return rate == null ? think.pickMs(draw) : rate.periodMs();
    }

    /** About how many operations a client sends per ms, while the broker keeps up. */
    public double pace() {
        return active() ? 1 / (gapMs() + (rate == null ? USUAL_LATENCY_MS : 0)) : 0;
    }

    /** Whether sessions that count have this operation, unless something fails. */
    public boolean performs(Operation operation) {
        return active()
                && switch (operation) {
                    case CONNECT -> habit == Habit.VISIT || weights.disconnect() > 0;
                    case SUBSCRIBE ->
                        weights.subscribe() > 0
                                || (subscribesAtOnce() && (habit == Habit.VISIT || weights.unsubscribe() > 0));
                    case UNSUBSCRIBE -> weights.unsubscribe() > 0 && (weights.subscribe() > 0 || subscribesAtOnce());
                    case PUBLISH, DISCONNECT -> weights.of(operation) > 0;
                };
    }

    Group paced(Think otherThink, @Nullable Rate otherRate) {
        return active() && streams.isEmpty()
                ? with(group -> group.think(otherThink).rate(otherRate))
                : this;
    }
}
