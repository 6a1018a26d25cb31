package org.brokercast.bench.load;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.brokercast.bench.client.Device;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.Fleet;
import org.brokercast.bench.client.PayloadWriter;
import org.brokercast.model.Units;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Operation;

/** What the threads of one load have in common. */
final class SharedState {
    final LoadPlan plan;
    final Dialer dialer;
    final Streams streams;
    final double deadlineMs;
    final String stem;
    final boolean keepsRows;
    final Team team;

    /** How many of the clients run here. */
    final int clients;

    /** Why the load cannot go on. */
    final CompletableFuture<String> stop = new CompletableFuture<>();

    /** Subscribers enter messages in the newest ledger alone. */
    volatile Ledger ledger;

    /** Once sending has ended, slow consumers read at full speed, so that what waits for them is not taken for lost. */
    volatile boolean draining;

    private final long originNanos;
    private final String name;
    private final Fleet fleet;
    private final List<PayloadWriter.Form> forms;

    /** For each group whose clients draw their topics, the names that they all use. */
    private final Map<Integer, byte[][]> commonTopics = new ConcurrentHashMap<>();

    SharedState(LoadPlan plan, Dialer dialer, boolean keepsRows, Team team) {
        this.team = team;
        this.originNanos = team.originNanos();
        this.name = team.runName();
        this.clients = (int)
                IntStream.range(0, plan.roster().clients()).filter(team::runs).count();
        this.plan = plan;
        this.dialer = dialer;
        this.keepsRows = keepsRows;
        this.streams = new Streams(plan.roster());
        this.deadlineMs = Units.toMs(plan.deadline());
        this.fleet = new Fleet(plan.profile(), dialer.access());
        this.stem = fleet.stem(name);
        this.forms = plan.profile().groups().stream()
                .map(group -> new PayloadWriter.Form(group.setup().message()))
                .toList();
        this.ledger = new Ledger(streams, team::runs, ~team.key(), Double.NEGATIVE_INFINITY, deadlineMs);
    }

    /** From now on, messages count in a new ledger. */
    void openLedger(int key) {
        ledger = new Ledger(streams, team::runs, key, nowMs(), deadlineMs);
    }

    double nowMs() {
        return (double) (System.nanoTime() - originNanos) / 1e6;
    }

    /** The last four bytes of a stamp: µs, which wrap. */
    static int stampTime(double ms) {
        return (int) (long) (1000 * ms);
    }

    static double msSince(int stampTime, double nowMs) {
        return (stampTime(nowMs) - stampTime) / 1000.0;
    }

    Device device(int client) {
        return fleet.device(plan.roster(), client, name + Integer.toString(client, Character.MAX_RADIX), stem);
    }

    String topic(Device device, int address) {
        return device.fill(streams.topics.name(address, stem));
    }

    PublishWriter writer(int client, Device device) {
        Group group = plan.roster().group(client);
        int place = plan.roster().place(client);
        Supplier<byte[][]> names = () -> IntStream.range(0, group.topics())
                .mapToObj(topic -> topic(device, streams.topics.address(client, Operation.PUBLISH, topic))
                        .getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        byte[][] topics = group.topics() == 1 ? names.get() : commonTopics.computeIfAbsent(place, first -> names.get());
        return new PublishWriter(
                group, dialer.protocol(), topic -> topics[topic], new PayloadWriter(forms.get(place), device));
    }

    void fail(Throwable thrown) {
        stop.complete("The broker is not to blame: " + Failure.of(thrown).message() + ".");
    }

    void refused(String why) {
        stop.complete(String.valueOf(dialer.unusable(why).getMessage()));
    }
}
