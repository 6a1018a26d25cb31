package org.brokercast.engine.drive;

import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.fleet.RetainedSweep;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.ledger.Lookalikes;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.Lanes;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** What the threads of one load have in common. */
public final class SharedState {
    /** The round once nothing counts any more. */
    public static final int CLOSED = -1;

    public final LoadPlan plan;
    public final Site site;
    public final Lanes lanes;
    public final Ledger ledger;
    final Stamps stamps;
    final Lookalikes<Delivery> lookalikes;

    /** Whether any payload or will has no stamp. */
    final boolean unstamped;

    /** Whether the groups without streams run sessions, whose messages draw their sizes. */
    final boolean sessions;

    /** MQTT 3.1.1 has no correlation data, so this says which request an answer is for, by its lane and number. */
    final Map<Long, Request> requests = new ConcurrentHashMap<>();

    public final double deadlineMs;
    public final boolean changesSubscriptions;
    public final String name;
    final String stem;
    final boolean keepsRows;
    public final OtherWorkers team;

    /** How many of the clients run here. */
    public final int clients;

    /** Why the load cannot go on. */
    public final CompletableFuture<String> stop = new CompletableFuture<>();

    /** Only the messages of this round of sending are tallied. The warm-up is round 0. */
    public volatile int round;

    /** Once sending has ended, slow consumers read at full speed, so that what waits for them is not taken for lost. */
    public volatile boolean draining;

    private volatile boolean gaveOut;

    private final long originNanos;
    private final double originEpochMs;
    private final Fleet fleet;

    // By the index of the stream.
    private final List<PayloadWriter.Form> forms;
    private final List<byte[]> properties;

    private final Map<Integer, Inbox> sharedInboxes = new ConcurrentHashMap<>();

    /** By stream, and by the client's number in its group. Topics that are not a client's own are there once. */
    private final List<AtomicReferenceArray<TopicNames>> topicNames;

    public SharedState(LoadPlan plan, Site site, boolean keepsRows, OtherWorkers team) {
        this(plan, site, keepsRows, team, true);
    }

    /** For a recording's case, whose times count from a reading of the site's clock. The order of its messages is not checked. */
    public static SharedState ofCase(LoadPlan plan, Site site, long originNanos) {
        return new SharedState(
                plan,
                site,
                false,
                new OtherWorkers() {
                    @Override
                    public OptionalLong originNanos() {
                        return OptionalLong.of(originNanos);
                    }
                },
                false);
    }

    private SharedState(LoadPlan plan, Site site, boolean keepsRows, OtherWorkers team, boolean ordered) {
        List<MessageStream> streams = plan.roster().streams();
        this.plan = plan;
        this.site = site;
        this.team = team;
        this.originNanos = team.originNanos().orElseGet(site::nanos);
        this.originEpochMs = (double) System.currentTimeMillis() - nowMs();
        this.name = team.runName();
        this.clients = (int)
                IntStream.range(0, plan.roster().clients()).filter(team::runs).count();
        this.keepsRows = keepsRows;
        this.changesSubscriptions = plan.profile().changesSubscriptions();
        this.sessions = !ordered || !plan.standing();
        this.unstamped = !streams.stream().allMatch(MessageStream::stamped);
        this.lanes = new Lanes(plan.roster(), ordered);
        this.deadlineMs = Units.toMs(plan.deadline());
        this.fleet = new Fleet(plan.profile(), site.access());
        this.stem = fleet.stem(name);
        this.forms = streams.stream()
                .map(stream -> new PayloadWriter.Form(stream.message()))
                .toList();
        this.properties = streams.stream()
                .map(stream -> PublishWriter.propertiesOf(stream.message()))
                .toList();
        this.ledger = new Ledger(lanes.topics, lanes.count(), lanes, deadlineMs);
        this.lookalikes = new Lookalikes<>(ledger, deadlineMs);
        this.stamps = new Stamps(team.key(), lanes.count());
        this.topicNames = streams.stream()
                .map(stream -> new AtomicReferenceArray<TopicNames>(
                        stream.topic().personal() ? plan.roster().size(stream.place()) : 1))
                .toList();
    }

    /** Whether a stream's message of a round is tallied now. */
    boolean tallies(MessageStream stream, int sentInRound) {
        int now = round;
        return sentInRound == now || (now != CLOSED && stream.countsEarly());
    }

    /** Begins a round. What was sent before is no longer tallied. */
    public int nextRound() {
        int next = (round + 1) % Stamps.ROUNDS;
        round = next;
        return next;
    }

    public double nowMs() {
        return (double) (site.nanos() - originNanos) / 1e6;
    }

    long epochMs(double ms) {
        return (long) (originEpochMs + ms);
    }

    Device device(int client) {
        return device(client, 0);
    }

    /** A client under a new id for each generation, unless the profile names it. An id has at most 23 letters and digits, which every broker must accept. */
    public Device device(int client, int generation) {
        long number = client + (long) generation * plan.roster().clients();
        return fleet.device(plan.roster(), client, name + Long.toString(number, Character.MAX_RADIX), stem);
    }

    public String topic(Device device, int address) {
        return device.fill(lanes.topics.name(address, stem));
    }

    /** Those of a client's stream, be the client here or on another worker. */
    TopicNames topicNames(MessageStream stream, int client) {
        AtomicReferenceArray<TopicNames> known = topicNames.get(stream.index());
        int rank = known.length() == 1 ? 0 : client - plan.roster().first(stream.place());
        if (known.get(rank) == null) {
            known.set(
                    rank,
                    new TopicNames(
                            stream.topics(),
                            topic -> topic(device(client), lanes.topics.address(stream.index(), rank, topic))));
        }
        return known.get(rank);
    }

    /** The name of a lane's topic. */
    ByteBuf topicOf(MessageStream stream, int lane) {
        return topicNames(stream, lanes.clientOf(stream, lane)).get(lanes.placeOf(stream, lane));
    }

    /** Where a client asks for the answers to a stream, if it does. */
    @Nullable
    ByteBuf responseTopic(MessageStream request, int client) {
        for (MessageStream stream : plan.roster().streams()) {
            if (stream.trigger() instanceof MessageStream.Answering how
                    && stream.answers(request)
                    && how.toResponseTopic()) {
                return topicNames(stream, plan.roster().first(stream.place())).get(answerTopic(stream, client));
            }
        }
        return null;
    }

    /** Which of an answer's topics goes to the client that asked. */
    int answerTopic(MessageStream answer, int asker) {
        return answer.topics() == 1 ? 0 : plan.roster().rank(asker);
    }

    /** One for each stream that a client sends itself. */
    public List<PublishWriter> writers(int client, Device device) {
        return lanes.streamsOf(client)
                .filter(stream -> !stream.will())
                .map(stream -> new PublishWriter(
                        this,
                        stream,
                        client,
                        new PayloadWriter(forms.get(stream.index()), device),
                        site.protocol() == Protocol.V5 ? properties.get(stream.index()) : null))
                .toList();
    }

    public Inbox inbox(int client) {
        Group group = plan.roster().group(client);
        ConnectionHabits habits = group.setup().connection();
        boolean alone = group.sharedAs().isEmpty();
        Inbox inbox = new Inbox(new Inbox.Terms(
                plan.roster().place(client),
                alone ? 1 : plan.roster().size(plan.roster().place(client)),
                group.keepsSession() && group.qos() > 0,
                habits.readRate() != null));
        return alone ? inbox : sharedInboxes.computeIfAbsent(lanes.inboxOf(client), first -> inbox);
    }

    /** Stops the run for a failure of this machine's. */
    public void fail(Failure failure) {
        gaveOut = true;
        stop.complete("The broker is not to blame: " + failure.message() + ".");
    }

    /** Whether the run has been stopped by a fault of Brokercast or of its machine. */
    public boolean gaveOut() {
        return gaveOut;
    }

    void refused(String why) {
        stop.complete("Cannot use the broker at " + site.broker().endpoint() + ": " + why + ".");
    }

    /** Clears the run's retained messages, and warns of the sessions that stay on somebody else's broker. */
    public void sweep(Dialer dialer, long sessionsLeftBehind, Progress progress) {
        if (sessionsLeftBehind > 0 && !site.broker().info().launched()) {
            progress.warn("Up to " + Units.counted(sessionsLeftBehind, "session") + ", with client ids from " + name
                    + ", could not be removed from the broker.");
        }
        if (site.broker().death().isEmpty()) {
            RetainedSweep.run(dialer, plan.roster(), team::runs, name, plan.deadline(), progress);
        }
    }

    /** Stops the load if the broker's process has ended. */
    public void checkAlive() {
        site.broker().death().ifPresent(how -> stop.complete("The broker died: " + how));
    }
}
