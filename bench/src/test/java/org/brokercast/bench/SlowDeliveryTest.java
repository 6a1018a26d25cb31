package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Messages that a proxy holds back must never count as quick, whether or not their subscribers wait for them. */
@Timeout(120)
class SlowDeliveryTest {
    private static final int SUBACK = 9;
    private static final long DELAY_MS = 400;
    private static final Profile COME_AND_GO = Benches.profile(40, Weights.DEFAULT, 15, 1, 10);

    private static Bench broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker(@TempDir Path home) {
        broker = Benches.start("embedded", COME_AND_GO, home);
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void aPublishWhoseSubscriberLeftFirstIsCensoredAndCountsAsSlow() throws IOException {
        try (Proxy proxy = new Proxy(broker.broker().endpoint());
                Bench bench = Benches.start(proxy.url(), COME_AND_GO, folder)) {
            proxy.inject(packet -> packet.type() == Proxy.PUBLISH ? DELAY_MS : 0);
            List<Row.Outcome> outcomes = Benches.rows(Recordings.record(bench, 40, 4, folder)).stream()
                    .filter(row -> row.operation() == Operation.PUBLISH
                            && row.features().get(Feature.SUBSCRIBERS) > 0
                            && row.place().phase() == Phase.MEASURE)
                    .map(Row::outcome)
                    .toList();

            assertThat(outcomes)
                    .filteredOn(outcome -> outcome.durationMs() < DELAY_MS)
                    .isNotEmpty()
                    .allMatch(Row.Outcome::censored);
            // An estimate counts from the acknowledgement, whose own time varies from one publish to the next.
            assertThat(outcomes)
                    .filteredOn(outcome -> outcome.estimateMs() < DELAY_MS / 2.0)
                    .hasSizeLessThan(outcomes.size() / 50 + 1);
            assertThat(Files.readAllLines(folder.resolve("operations.csv")).get(0))
                    .contains(",Censored");
        }
    }

    @Test
    @Tag("slow")
    void noDroppedOrDelayedMessageIsAQuickSuccess() throws IOException {
        Settings settings = Benches.settings(Cap.NONE, Protocol.V5, COME_AND_GO, FaultyNetwork.DEADLINE);
        try (Proxy proxy = new Proxy(broker.broker().endpoint());
                Bench bench =
                        Bench.open(Benches.spec(proxy.url()), settings, Preparation.WARM, folder, Progress.SILENT)) {
            FaultyNetwork network = new FaultyNetwork(proxy, 0.03);

            assertThat(Benches.rows(network.record(bench, 30, 300, folder)))
                    .anyMatch(row -> network.leastMs(row) > 0)
                    .noneMatch(network::tooFast);
        }
    }

    @Test
    void aLowerGrantedQosIsMeasuredAsSuch() throws IOException {
        try (Proxy proxy = new Proxy(broker.broker().endpoint())) {
            proxy.inject(packet -> packet.type() == SUBACK ? (packet.bytes()[packet.bytes().length - 1] = 0) : 0);
            try (Bench bench = Benches.start(proxy.url(), COME_AND_GO, folder)) {
                assertThat(bench.settings().profile().main().qos()).isZero();
            }
        }
    }

    @Test
    void aQosThatIsLoweredLaterFailsTheSubscribe() throws IOException {
        try (Proxy proxy = new Proxy(broker.broker().endpoint());
                Bench bench = Benches.start(proxy.url(), COME_AND_GO, folder)) {
            proxy.inject(packet -> packet.type() == SUBACK ? (packet.bytes()[packet.bytes().length - 1] = 0) : 0);

            assertThat(Benches.rows(Recordings.record(bench, 5, 1, folder)))
                    .filteredOn(row -> row.operation() == Operation.SUBSCRIBE)
                    .isNotEmpty()
                    .allMatch(row -> row.outcome().message().equals("granted QoS 0 where 1 was asked for"));
        }
    }
}
