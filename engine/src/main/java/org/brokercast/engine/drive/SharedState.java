package org.brokercast.engine.drive;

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
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.Streams;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;

/** What the threads of one load have in common. */
public final class SharedState {
    /** The round once nothing counts any more. */
    public static final int CLOSED = -1;

    public final LoadPlan plan;
    public final Site site;
    public final Streams streams;
    public final Ledger ledger;
    final Stamps stamps;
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
    private final List<PayloadWriter.Form> forms;
    private final Map<Integer, Inbox> sharedInboxes = new ConcurrentHashMap<>();

    /** By client. A group whose clients draw their topics has them once, under its first client. */
    private final AtomicReferenceArray<TopicNames> topicNames;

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
        List<Group> groups = plan.profile().groups();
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
        this.streams = new Streams(plan.roster(), ordered);
        this.deadlineMs = Units.toMs(plan.deadline());
        this.fleet = new Fleet(plan.profile(), site.access());
        this.stem = fleet.stem(name);
        this.forms = groups.stream()
                .map(group -> new PayloadWriter.Form(group.setup().message()))
                .toList();
        this.ledger = new Ledger(streams.topics, streams.count(), streams::topicOf, deadlineMs);
        this.stamps = new Stamps(team.key(), streams.count());
        this.topicNames = new AtomicReferenceArray<>(plan.roster().clients());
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
        return device.fill(streams.topics.name(address, stem));
    }

    /** Those of a client, be it here or on another worker. */
    TopicNames topicNames(int client) {
        Group group = plan.roster().group(client);
        int owner = group.topics() == 1 ? client : client - plan.roster().rank(client);
        if (topicNames.get(owner) == null) {
            topicNames.set(
                    owner,
                    new TopicNames(
                            group.topics(),
                            topic -> topic(device(owner), streams.topics.address(owner, Operation.PUBLISH, topic))));
        }
        return topicNames.get(owner);
    }

    public PublishWriter writer(int client, Device device) {
        return new PublishWriter(
                this, client, new PayloadWriter(forms.get(plan.roster().place(client)), device));
    }

    public Inbox inbox(int client) {
        Group group = plan.roster().group(client);
        ConnectionHabits habits = group.setup().connection();
        boolean alone = group.sharedAs().isEmpty();
        Inbox inbox = new Inbox(new Inbox.Terms(
                alone ? 1 : plan.roster().size(plan.roster().place(client)),
                group.keepsSession() && group.qos() > 0,
                habits.readRate() != null));
        return alone ? inbox : sharedInboxes.computeIfAbsent(streams.inboxOf(client), first -> inbox);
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
