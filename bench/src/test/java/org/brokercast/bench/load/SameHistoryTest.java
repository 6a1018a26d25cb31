package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.engine.LoadRun;
import org.brokercast.engine.drive.LoadLoops;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.VirtualDialer;
import org.brokercast.engine.run.CaseRun;
import org.brokercast.engine.run.Watcher;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Simulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A recording, a load and the simulator meet the same scripted broker in virtual time, and must do the same. */
class SameHistoryTest {
    private static final long SEED = 7;

    private static final int CLIENTS = 6;
    private static final String STAGES =
            "stages: [{ramp: 2s}, {spike: 1s, to: 400%}, {hold: 1s}, {drop: 50%}, {hold: 2s}]";

    /** The engine notices a missed deadline at its next heartbeat, so a client is that much later after each. */
    private static final double HEARTBEAT_MS = 5;

    private record Sent(Operation operation, int payloadBytes, double timeMs, boolean ignored) {}

    private record Reply(double afterMs, boolean refused, boolean never) {}

    /** What the broker does with a client's operation, by its rank. */
    private interface Script {
        Reply to(int client, int rank);

        default Duration deadline() {
            return this == SLOW ? Duration.ofSeconds(5) : Duration.ofMillis(300);
        }
    }

    /** Tidying is refused and ignored as well. The first answer is so slow that it holds up the warm-up of a fleet. */
    private static final Script UNRULY = (client, rank) -> new Reply(
            client == 1 && rank == 0 ? 290 : 1 + (7 * client + 3 * rank) % 20,
            (rank + client) % 13 == 12,
            (rank + 2 * client) % 31 == 30);

    private static final Script REFUSING = (client, rank) -> new Reply(3 + client, (rank + client) % 23 == 22, false);

    /** It is slower than the period of the spike, so a client's window decides what goes when. */
    private static final Script SLOW = (client, rank) -> new Reply(31 + 4 * client, false, false);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{rate: 10/s}",
                "{rate: 10/s, connection: {inFlight: 1, reconnect: 200ms..1s}}",
                "{rate: 25/s, connection: {inFlight: 3, session: kept}}"
            })
    void allThreeFollowARampASpikeAndADropAlike(String group) {
        Case spec = caseOf("{" + STAGES + ", groups: [{name: devices, stay: true, " + group.substring(1) + "]}");
        Simulated simulated = new Simulated(spec, SLOW);
        ScriptedBroker recorded = new ScriptedBroker(SLOW);
        recorded.record(spec);
        ScriptedBroker loaded = new ScriptedBroker(SLOW);
        double loadBeganMs = loaded.load(spec);

        assertSame(recorded.history, recorded.firstMs() - simulated.firstMs(), simulated.history, 40);
        int returns = 0;
        for (int client = 0; client < CLIENTS; client++) {
            List<Sent> expected = during(simulated.history.get(client), simulated.stagesBeganMs, spec);
            List<Sent> real = during(loaded.history.get(client), loadBeganMs, spec);
            assertThat(real).hasSameSizeAs(expected).hasSizeGreaterThan(40);
            for (int rank = 0; rank < real.size(); rank++) {
                assertThat(real.get(rank).operation).isEqualTo(expected.get(rank).operation);
                // A load sends a little early, since a real timer is always late.
                assertThat(real.get(rank).timeMs - loadBeganMs)
                        .isCloseTo(expected.get(rank).timeMs - simulated.stagesBeganMs, within(0.5));
                returns += real.get(rank).operation == Operation.CONNECT ? 1 : 0;
            }
        }
        assertThat(returns).isEqualTo(CLIENTS / 2);
    }

    @Test
    void theStagesSetThePace() {
        Case spec = caseOf("{" + STAGES + ", groups: [{name: devices, stay: true, rate: 10/s}]}");
        Simulated simulated = new Simulated(spec, SLOW);

        Map<Integer, Long> bySecond = simulated.history.stream()
                .flatMap(own -> during(own, simulated.stagesBeganMs, spec).stream())
                .collect(Collectors.groupingBy(
                        sent -> (int) (sent.timeMs - simulated.stagesBeganMs) / 1000, Collectors.counting()));

        assertThat(bySecond.get(0)).isBetween(12L, 18L);
        assertThat(bySecond.get(0) + bySecond.get(1)).isEqualTo(60);
        assertThat(bySecond).containsEntry(2, 240L).containsEntry(3, 60L);
        assertThat(bySecond.get(4)).isBetween(30L, 48L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{think: 0..60ms, weights: {subscribe: 0, unsubscribe: 0, publish: 4, disconnect: 1}}",
                "{rampUp: 1s, groups: [{name: devices, stay: true, think: 0..40ms, length: 3, connection: {reconnect: 50..200ms}}]}"
            })
    void aRecordingAndTheSimulatorFailAndTidyUpAlike(String yaml) {
        List<Row> rows = compare(caseOf(yaml), UNRULY);

        assertThat(rows)
                .anyMatch(row -> row.outcome().refused())
                .anyMatch(row -> row.outcome().ending() == Row.Ending.TIMED_OUT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{" + STAGES
                        + ", connectRate: 5/s, think: 0..60ms, weights: {subscribe: 0, unsubscribe: 0, publish: 4, disconnect: 1}}",
                "{" + STAGES
                        + ", groups: [{name: devices, stay: true, think: 10..50ms, connection: {reconnect: 50..200ms}}]}",
                "{connectRate: 5/s, groups: [{name: devices, stay: true, rate: 300/s, connection: {reconnect: 50..200ms}}]}"
            })
    void theyFollowStagesConnectRatesAndWindowsAlike(String yaml) {
        assertThat(compare(caseOf(yaml), REFUSING))
                .anyMatch(row -> row.outcome().refused());
    }

    @Test
    void clientsThatComeAndGoRunTheSameSessionsInALoad() {
        Case spec = caseOf(
                "{think: 0..60ms, payload: 20..90, weights: {subscribe: 0, unsubscribe: 0, publish: 4, disconnect: 1}}");
        Simulated simulated = new Simulated(spec, SLOW);
        ScriptedBroker loaded = new ScriptedBroker(SLOW);
        loaded.load(spec);

        for (int client = 0; client < CLIENTS; client++) {
            // A load rehearses one connect.
            int first = client == 0 ? 2 : 0;
            assertThat(loaded.history.get(client).subList(first, first + 40))
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("timeMs")
                    .isEqualTo(simulated.history.get(client).subList(0, 40));
        }
    }

    private static List<Row> compare(Case spec, Script script) {
        Simulated simulated = new Simulated(spec, script);
        ScriptedBroker recorded = new ScriptedBroker(script);
        List<Row> rows = recorded.record(spec);
        Score real = new Score(spec.roster());
        rows.forEach(real::add);

        assertSame(recorded.history, recorded.firstMs() - simulated.firstMs(), simulated.history, 30);
        assertThat(real.sessions()).isEqualTo(simulated.score.sessions());
        assertThat(real.shareWithin(19.5))
                .isEqualTo(simulated.score.shareWithin(19.5))
                .isStrictlyBetween(0.0, 1.0);
        assertThat(rows).anyMatch(row -> row.place().phase() == Phase.TIDY);
        return rows;
    }

    /** The simulation ends with the last session that counts, and the engine then goes on to tidy up. */
    private static void assertSame(List<List<Sent>> real, double offsetMs, List<List<Sent>> simulated, int least) {
        for (int client = 0; client < CLIENTS; client++) {
            double slackMs = 0.01;
            assertThat(simulated.get(client)).hasSizeGreaterThan(least);
            for (int rank = 0; rank < simulated.get(client).size() - 1; rank++) {
                Sent expected = simulated.get(client).get(rank);
                Sent sent = real.get(client).get(rank);
                assertThat(sent)
                        .as("operation %d of client %d", rank, client)
                        .usingRecursiveComparison()
                        .ignoringFields("timeMs")
                        .isEqualTo(expected);
                assertThat(sent.timeMs - offsetMs)
                        .as("operation %d of client %d", rank, client)
                        .isCloseTo(expected.timeMs, within(slackMs));
                slackMs += expected.ignored ? HEARTBEAT_MS : 0;
            }
        }
    }

    /** A load's early sending may bring one more message into the last moment. */
    private static List<Sent> during(List<Sent> history, double fromMs, Case spec) {
        return history.stream()
                .filter(sent -> sent.timeMs >= fromMs
                        && sent.timeMs < fromMs + spec.profile().stagesMs() - 10)
                .toList();
    }

    private static Case caseOf(String yaml) {
        Profile profile = SimulatedLoad.profile(yaml);
        return new Case(0, Role.TRAIN, CLIENTS, profile, Math.max(3000, profile.stagesMs()), null);
    }

    /** Notes each client's operations as the broker gets them, and looks up what it does with them. */
    private static class Listener {
        final List<List<Sent>> history =
                Stream.<List<Sent>>generate(ArrayList::new).limit(CLIENTS).toList();

        Reply hear(Script script, int client, Operation operation, int bytes, double nowMs) {
            Reply reply = operation == Operation.DISCONNECT
                    ? new Reply(0, false, false)
                    : script.to(client, history.get(client).size());
            history.get(client).add(new Sent(operation, bytes, nowMs, reply.never));
            return reply;
        }

        double firstMs() {
            return history.get(0).get(0).timeMs;
        }
    }

    private static final class Simulated extends Listener {
        final Score score;
        double stagesBeganMs = Double.POSITIVE_INFINITY;

        Simulated(Case spec, Script script) {
            Schedule schedule = spec.schedule();
            CostModel broker = context -> (ticket, client, operation, features, nowMs) -> {
                Reply reply = hear(script, client, operation, (int) features.get(Feature.MSG_SIZE), nowMs);
                stagesBeganMs = Math.min(stagesBeganMs, schedule.eventMs());
                if (reply.refused && !reply.never) {
                    context.answers().refusedAt(ticket, nowMs + reply.afterMs);
                } else if (!reply.never) {
                    context.answers().at(ticket, nowMs + reply.afterMs);
                }
            };
            score = new Simulator(broker, Units.toMs(script.deadline()), 0, 0)
                    .run(new Simulator.Task(schedule, 1, SEED))
                    .score();
        }
    }

    private static final class ScriptedBroker extends VirtualSite implements VirtualLink.Peer {
        private final Listener listener = new Listener();
        final List<List<Sent>> history = listener.history;
        private final Script script;

        ScriptedBroker(Script script) {
            this.script = script;
        }

        double firstMs() {
            return listener.firstMs();
        }

        List<Row> record(Case spec) {
            List<Row> rows = new ArrayList<>();
            SharedState shared = SharedState.ofCase(LoadPlan.led(spec.roster(), script.deadline(), SEED), this, 0);
            Watcher watcher = new Watcher() {
                @Override
                public void row(Row row) {
                    rows.add(row);
                }
            };
            try (LoadLoops loops = new LoadLoops(shared)) {
                assertThat(new CaseRun(spec, shared, loops, watcher, new LoadWatcher() {}, new AtomicLong())
                                .run(() -> {}))
                        .isEmpty();
            }
            return rows;
        }

        /** Returns when the stretch that counts began. */
        double load(Case spec) {
            Duration duration = Units.ofMs(spec.measureMs());
            LoadPlan plan = new LoadPlan(
                    spec.roster(), 1, 1, duration, Duration.ofSeconds(1), script.deadline(), 1, List.of(), true, SEED);
            SharedState shared = new SharedState(plan, this, false, OtherWorkers.ALONE);
            try (LoadLoops loops = new LoadLoops(shared)) {
                Measured load = new LoadRun(shared, loops, new LoadWatcher() {}, () -> {}).run();
                assertThat(load.stoppedBy()).isNull();
                LoadWatcher.Second first = load.timeline().seconds().stream()
                        .filter(second -> second.phase().counts())
                        .findFirst()
                        .orElseThrow();
                return 1000 * (first.seconds() - first.length());
            }
        }

        @Override
        public MqttChannel connect(
                Device device, Connection.Start start, Dialer.Route route, MqttChannel.Listener heard) {
            return VirtualDialer.open(
                    new VirtualLink(device.rank(), time, this, 0), protocol, device, start, route, heard);
        }

        @Override
        public void hear(VirtualLink link, MqttMessage packet) {
            if (packet instanceof MqttConnectMessage connect) {
                answer(
                        link,
                        Operation.CONNECT,
                        0,
                        refused -> MqttMessageBuilders.connAck()
                                .returnCode(
                                        refused
                                                ? MqttConnectReturnCode.CONNECTION_REFUSED_BANNED
                                                : MqttConnectReturnCode.CONNECTION_ACCEPTED)
                                .sessionPresent(!connect.variableHeader().isCleanSession())
                                .build());
            } else if (packet instanceof MqttPublishMessage publish) {
                answer(
                        link,
                        Operation.PUBLISH,
                        publish.payload().readableBytes(),
                        refused -> MqttMessageBuilders.pubAck()
                                .packetId(publish.variableHeader().packetId())
                                .reasonCode((byte) (refused ? 0x97 : 0))
                                .build());
            } else if (packet != null && packet.fixedHeader().messageType() == MqttMessageType.DISCONNECT) {
                listener.hear(script, link.client, Operation.DISCONNECT, 0, time.nowMs());
            }
        }

        private void answer(VirtualLink link, Operation operation, int bytes, Function<Boolean, MqttMessage> packet) {
            Reply reply = listener.hear(script, link.client, operation, bytes, time.nowMs());
            if (!reply.never) {
                time.at(time.nowMs() + reply.afterMs, () -> link.send(packet.apply(reply.refused), () -> {}));
            }
        }
    }
}
