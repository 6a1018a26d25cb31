package org.brokercast.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.Simulator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recorder and the simulator meet the same scripted broker in virtual time, and must do the same. */
class SameHistoryTest {
    private static final long SEED = 7;
    private static final Duration DEADLINE = Duration.ofMillis(300);
    private static final int CLIENTS = 6;

    /** The recorder notices a missed deadline at its next heartbeat, so a client is that much later after each. */
    private static final double HEARTBEAT_MS = LagClock.INTERVAL_NANOS / 1e6;

    private record Sent(Operation operation, long payloadBytes, double timeMs) {}

    /** What the broker does with a client's operation, by its rank. Tidying is refused and ignored as well. */
    private record Reply(double afterMs, boolean refused, boolean never) {
        static Reply to(int client, int rank) {
            // The first answer is so slow that it holds up the warm-up of a fleet.
            return new Reply(
                    client == 1 && rank == 0 ? 290 : 1 + (7 * client + 3 * rank) % 20,
                    (rank + client) % 13 == 12,
                    (rank + 2 * client) % 31 == 30);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{think: 0..60ms, weights: {subscribe: 0, unsubscribe: 0, publish: 4, disconnect: 1}}",
                "{rampUp: 1s, groups: [{name: devices, stay: true, rate: 20/s, length: 3}]}"
            })
    void bothSendTheSameOperationsAtTheSameTimesAndCountTheSameSessions(String yaml, @TempDir Path folder)
            throws IOException {
        Case spec = new Case(
                0,
                Role.TRAIN,
                CLIENTS,
                Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml)),
                3000,
                null);
        List<List<Sent>> simulated =
                Stream.<List<Sent>>generate(ArrayList::new).limit(CLIENTS).toList();
        Score expected = simulate(spec, simulated);
        List<Row> rows = record(spec);
        Score real = new Score(spec.roster());
        rows.forEach(real::add);

        for (int client = 0; client < CLIENTS; client++) {
            int index = client;
            List<Row> own =
                    rows.stream().filter(row -> row.place().client() == index).toList();
            double slackMs = 0.001;
            // The simulation ends with the last session that counts, and the recorder then goes on to tidy up.
            for (int rank = 0; rank < simulated.get(client).size() - 1; rank++) {
                Sent sent = simulated.get(client).get(rank);
                Row row = own.get(rank);
                assertThat(row.operation()).isEqualTo(sent.operation);
                assertThat(row.features().get(Feature.MSG_SIZE)).isEqualTo(sent.payloadBytes);
                assertThat(row.startMs() + row.outcome().delayMs()).isCloseTo(sent.timeMs, within(slackMs));
                slackMs += Reply.to(client, rank).never ? HEARTBEAT_MS : 0;
            }
            assertThat(simulated.get(client)).hasSizeGreaterThan(40);
        }
        assertThat(rows)
                .anyMatch(row ->
                        row.place().phase() == Phase.TIDY && !row.outcome().success())
                .anyMatch(row -> row.outcome().refused())
                .anyMatch(row -> row.outcome().ending() == Row.Ending.TIMED_OUT);
        assertThat(real.sessions()).isEqualTo(expected.sessions());
        assertThat(real.shareWithin(19.5)).isEqualTo(expected.shareWithin(19.5)).isStrictlyBetween(0.0, 1.0);
    }

    private static Score simulate(Case spec, List<List<Sent>> history) {
        CostModel broker = context -> (client, operation, features, nowMs) -> {
            Reply reply = Reply.to(client, history.get(client).size());
            history.get(client).add(new Sent(operation, features.get(Feature.MSG_SIZE), nowMs));
            if (reply.never) {
                return;
            }
            if (reply.refused) {
                context.answers().refusedAt(client, nowMs + reply.afterMs);
            } else {
                context.answers().at(client, nowMs + reply.afterMs);
            }
        };
        return new Simulator(broker, Units.toMs(DEADLINE), 0, 0)
                .run(new Simulator.Task(CLIENTS, spec.profile(), spec.schedule(), 1, SEED))
                .score();
    }

    private static List<Row> record(Case spec) {
        ScriptedBroker broker = new ScriptedBroker();
        CaseControl control = new CaseControl(spec, Scope.SESSIONS, DEADLINE, 0);
        new ClientLoop(control, broker, new Naming(""), Access.OPEN, SEED).start();
        while (!control.end.isDone()) {
            broker.runNextTask();
        }
        assertThat(control.end.join()).isEmpty();
        return List.copyOf(control.rows);
    }

    private static final class ScriptedBroker implements ClientThread {
        private final NavigableMap<Long, Queue<Runnable>> tasks = new TreeMap<>();
        private final int[] ranks = new int[CLIENTS];
        private long nanos;

        void runNextTask() {
            nanos = tasks.firstKey();
            tasks.pollFirstEntry().getValue().forEach(Runnable::run);
        }

        @Override
        public long nanos() {
            return nanos;
        }

        @Override
        public Future<?> after(long delayNanos, Runnable task) {
            FutureTask<Void> future = new FutureTask<>(task, null);
            tasks.computeIfAbsent(nanos + delayNanos, time -> new ArrayDeque<>())
                    .add(future);
            return future;
        }

        @Override
        public Connection connect(Device device, Connection.Start start, Connection.Listener listener) {
            int client = device.rank();
            Consumer<Answer> script = answer -> {
                Reply reply = Reply.to(client, ranks[client]++);
                if (!reply.never) {
                    after(
                            Math.round(reply.afterMs * 1e6),
                            reply.refused
                                    ? () -> listener.failed(new Failure(Failure.Kind.BROKER, "refused"))
                                    : () -> listener.answered(answer));
                }
            };
            script.accept(start == Connection.Start.RESUME ? Answer.RESUMED_SESSION : Answer.NEW_SESSION);
            return new Connection() {
                @Override
                public void subscribe(String topic, int qos) {
                    script.accept(Answer.SUBSCRIBED);
                }

                @Override
                public void unsubscribe(String topic) {
                    script.accept(Answer.UNSUBSCRIBED);
                }

                @Override
                public void publish(String topic, byte[] payload, int qos) {
                    script.accept(Answer.PUBLISHED);
                }

                @Override
                public void disconnect() {
                    script.accept(Answer.CLOSED);
                }

                @Override
                public void abort() {}
            };
        }
    }
}
