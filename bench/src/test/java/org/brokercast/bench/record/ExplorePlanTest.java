package org.brokercast.bench.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.model.Countdown;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(240)
class ExplorePlanTest {
    /** The proxy holds an answer back for longer the more clients there are, so that the broker carries very few. */
    @Test
    void aBrokerThatCarriesFewClientsIsRecordedForLongerAndOnFewerTopics(@TempDir Path folder) throws IOException {
        Needs.program("mosquitto");
        Profile profile = Benches.profile(100, Weights.DEFAULT, 1000, 1, 10);
        AtomicLong freeAtMs = new AtomicLong();
        try (Bench real = Benches.start("mosquitto", profile, folder);
                Proxy proxy = new Proxy(real.broker().endpoint());
                Bench bench = Benches.start(proxy.url(), profile, folder)) {
            proxy.inject(packet -> {
                long now = System.nanoTime() / 1_000_000;
                return freeAtMs.updateAndGet(free -> Math.max(free, now) + 15) - 15 - now;
            });
            Countdown clock = new Countdown(Duration.ofSeconds(24));
            Recording recording =
                    Recorder.record(bench, Plan.exploreAsNeeded(Duration.ofSeconds(12)), folder.resolve("recording"));

            assertThat(clock.expired())
                    .as("whether it took twice its usual time")
                    .isTrue();
            assertThat(recording.manifest().cases())
                    .anyMatch(seen -> seen.profile().main().topics() < 20
                            && seen.result().messages().delivered() > 0);
        }
    }
}
