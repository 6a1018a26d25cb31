package org.brokercast.model.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.brokercast.model.Units;
import org.brokercast.model.capture.LearnedFleet.Sent;
import org.brokercast.model.workload.Rhythm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicLearningTest {
    private static final List<String> NAMES = List.of("washer", "Küche", "anna lamp", "boiler", "garage_door", "porch");

    private static String uuid(int number) {
        return UUID.nameUUIDFromBytes(Integer.toString(number).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private static IntFunction<String> ids(String spelling) {
        return switch (spelling) {
            case "number" -> i -> Integer.toString(7000 + i);
            case "mac" -> i -> Units.format("a4:cf:12:%02x:%02x:be", i / 256, i % 256);
            case "uuid" -> TopicLearningTest::uuid;
            case "serial" -> i -> Units.format("SN-%05d", i);
            case "hostile" -> i -> "x\": {id} #\n" + Words.letters(i);
            default -> i -> NAMES.get(i % NAMES.size()) + (i < NAMES.size() ? "" : "_" + Words.letters(i));
        };
    }

    private static List<String> topics(LearnedFleet fleet) {
        return fleet.streams().stream().map(Sent::topic).toList();
    }

    @ParameterizedTest
    @CsvSource({"number", "mac", "uuid", "serial", "name", "hostile"})
    void findsTheDeviceAtAnyLevelAndCopiesNoId(String spelling, @TempDir Path folder) {
        IntFunction<String> id = ids(spelling);
        for (String form : List.of("ID/WORD", "acme/ID/WORD", "/v1/WORD/ID", "home/ID/data/WORD")) {
            for (int devices : new int[] {1, 2, 5, 200}) {
                Traffic traffic = new Traffic(20);
                for (String word : List.of("temperature", "battery")) {
                    traffic.every(2, devices, i -> form.replace("WORD", word).replace("ID", id.apply(i)));
                }
                LearnedFleet fleet = traffic.learn(folder);

                assertThat(fleet.devices()).as(fleet.yaml()).isEqualTo(devices);
                assertThat(fleet.streams())
                        .extracting(Sent::name)
                        .as(fleet.yaml())
                        .containsExactlyInAnyOrder("temperature", "battery");
                for (int i = 0; i < devices; i++) {
                    assertThat(fleet.yaml() + fleet).doesNotContainIgnoringCase(id.apply(i));
                }
            }
        }
    }

    @Test
    void aDeviceMayBeNamedByTwoLevels(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(20)
                .every(2, 200, i -> "plant/site-" + i / 10 + "/dev-" + i % 10 + "/torque")
                .learn(folder);

        assertThat(fleet.devices()).isEqualTo(200);
        assertThat(topics(fleet)).containsExactly("plant/x/{id}/torque");
    }

    @Test
    void channelsAndRequestIdsAreNoDevices(@TempDir Path folder) {
        int[] request = {0};
        LearnedFleet fleet = new Traffic(20)
                .every(2, 100, i -> "acme/" + uuid(i / 2) + "/input/" + i % 2)
                .every(2, 50, i -> "acme/" + uuid(i) + "/rpc/" + uuid(1000 + request[0]++))
                .learn(folder);

        assertThat(fleet.devices()).isEqualTo(50);
        assertThat(topics(fleet))
                .containsExactlyInAnyOrder("acme/{id}/input/part-a", "acme/{id}/input/part-b", "acme/{id}/rpc/x");
    }

    @Test
    void aNamedDeviceWithNumberedPartsIsNoNamespace(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(20)
                .every(2, 24, i -> NAMES.get(i / 8) + "/relay/" + i % 8)
                .learn(folder);

        NAMES.forEach(name -> assertThat(fleet.yaml()).doesNotContain(name));
    }

    @Test
    void kindsOfDeviceBecomeGroups(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(20)
                .every(1, 30, i -> "plant/pump-" + i + "/data")
                .every(5, 70, i -> "plant/valve-" + i + "/data")
                .every(2, 11, i -> "trucks/" + i + "/pm25")
                .every(2, 11, i -> "trucks/" + i + "/pm10")
                .every(2, 40, i -> "trailers/" + i + "/ack")
                .learn(folder);

        assertThat(fleet.groups()).extracting(LearnedFleet.Clients::count).containsExactlyInAnyOrder(30, 70, 11, 40, 1);
    }

    @Test
    void tasmotasCommandsGoToItsDevices(@TempDir Path folder) {
        IntFunction<String> id = ids("name");
        LearnedFleet fleet = new Traffic(60)
                .stored(12, i -> "tele/" + id.apply(i) + "/LWT")
                .every(10, 10, i -> "tele/" + id.apply(i) + "/SENSOR")
                .every(9, Rhythm.RANDOM, 10, 0, i -> "cmnd/" + id.apply(i) + "/POWER")
                .every(9, Rhythm.RANDOM, 10, 0, i -> "stat/" + id.apply(i) + "/RESULT")
                .learn(folder);

        assertThat(fleet.devices()).isEqualTo(12);
        assertThat(topics(fleet))
                .containsExactlyInAnyOrder(
                        "tele/{id}/LWT", "tele/{id}/SENSOR", "stat/{id}/RESULT", "cmnd/{any:devices}/POWER");
    }

    @Test
    void zigbeeAndHomeAssistantLeakNoName(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(60)
                .stored(6, i -> "homeassistant/sensor/0x00158d000" + i + "a/linkquality/config")
                .stored(1, i -> "zigbee2mqtt/bridge/state")
                .every(10, 7, i -> "zigbee2mqtt/" + (i == 6 ? "light" : NAMES.get(i)))
                .at(30, "zigbee2mqtt/washer/set")
                .at(31, "alerts/boiler")
                .learn(folder);

        assertThat(topics(fleet)).contains("zigbee2mqtt/{id}", "zigbee2mqtt/bridge/state");
        Stream.concat(NAMES.stream(), Stream.of("0x00158", "light"))
                .forEach(name -> assertThat(fleet.yaml()).doesNotContainIgnoringCase(name));
    }

    @Test
    void sparkplugsClientsAreItsEdgeNodes(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(20)
                .every(1, 3, i -> "spBv1.0/Hamburg/NDATA/" + NAMES.get(i))
                .every(1, 30, i -> "spBv1.0/Hamburg/DDATA/" + NAMES.get(i % 3) + "/press" + i)
                .learn(folder);

        assertThat(fleet.devices()).isEqualTo(3);
        assertThat(topics(fleet)).containsExactly("spBv1.0/x/DDATA/{id}/x", "spBv1.0/x/NDATA/{id}");
        assertThat(fleet.perSecond()).isCloseTo(33, withinPercentage(2));
    }

    @Test
    void streamsBeyondTheFormatsLimitKeepTheirTraffic(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(20)
                .every(
                        2,
                        1500,
                        i -> "acme/" + uuid(i / 150) + "/g" + Words.letters(i % 10) + "/m"
                                + Words.letters(i % 150 / 10))
                .learn(folder);

        assertThat(fleet.streams()).hasSizeLessThanOrEqualTo(100);
        assertThat(fleet.perSecond()).isCloseTo(750, withinPercentage(2));
    }

    @Test
    void topicsBeyondTheLimitStillCount(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(20)
                .stored(30_000, i -> "fleet/" + uuid(i) + "/status")
                .every(5, 30_000, i -> "fleet/" + uuid(i) + "/position")
                .learn(new Capture(2000), folder);

        assertThat((double) fleet.devices()).isCloseTo(30_000, withinPercentage(4));
        assertThat(fleet.perSecond()).isCloseTo(6000, withinPercentage(2));
        assertThat(fleet.streams().get(0).arrivals()).isEqualTo(Rhythm.EVEN);
        assertThat(fleet.warnings()).anyMatch(warning -> warning.contains("estimates"));
    }
}
