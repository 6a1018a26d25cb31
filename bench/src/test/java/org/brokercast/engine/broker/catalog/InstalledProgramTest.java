package org.brokercast.engine.broker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.SystemUtils;
import org.brokercast.bench.Recordings;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.broker.BrokerOutput;
import org.brokercast.engine.broker.process.ChildProcess;
import org.brokercast.engine.broker.process.ListeningPorts;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The brokers that one word starts. */
@Timeout(180)
class InstalledProgramTest {
    private static final Profile QUICK = Benches.profile(20, Weights.DEFAULT, 3, 1, 10);

    @TempDir
    Path folder;

    @Test
    void natsSpeaksItsOwnProtocol() {
        Needs.program("nats-server");
        assertThat(Benches.spec("nats").newestProtocol()).isEqualTo(Protocol.V311);
        recordsOnLoopbackAndLeavesNothing("nats", Map.of(), Cap.NONE);
    }

    @Test
    @Tag("slow")
    void rabbitMqGetsOneSchedulerUnderASmallCapAndKeepsNoPortMapper() {
        Needs.program("rabbitmq-server");
        Needs.caps();
        assertThat(recordsOnLoopbackAndLeavesNothing("rabbitmq", Map.of("tls", true), new Cap(50)))
                .anyMatch(command -> command.matches(".*beam.* -S 1:1 .*"))
                .anyMatch(command -> command.strip().endsWith("epmd"));
    }

    /** Returns the commands of its processes. */
    private List<String> recordsOnLoopbackAndLeavesNothing(String name, Map<String, Object> keys, Cap cap) {
        List<ProcessHandle> processes;
        List<String> commands;
        try (Bench bench = Benches.start(
                name,
                keys,
                Benches.settings(cap, Benches.spec(name).newestProtocol(), QUICK, Duration.ofSeconds(15)),
                folder)) {
            processes = bench.broker().pids().stream()
                    .map(ProcessHandle::of)
                    .flatMap(Optional::stream)
                    .toList();
            commands = processes.stream()
                    .flatMap(process -> process.info().commandLine().stream())
                    .toList();
            Recording recording = Recordings.record(bench, 3, 3, folder);

            assertThat(Benches.rows(recording))
                    .allMatch(row -> row.outcome().success())
                    .anyMatch(row -> row.outcome().receivers() > 0);
            assertThat(recording.setup().broker().version()).matches("\\d+\\.\\d+\\.\\d+");
            if (SystemUtils.IS_OS_LINUX) {
                assertThat(ListeningPorts.addresses(bench.broker().pids()))
                        .hasSizeGreaterThan(1)
                        .allMatch(ListeningPorts::isLoopback);
            }
        }
        assertThat(processes).noneMatch(process -> process.info().command().isPresent());
        return commands;
    }

    @ParameterizedTest
    @CsvSource({
        "0100007F:075B,true",
        "00000000:075B,false",
        "0501A8C0:075B,false",
        "00000000000000000000000001000000:075B,true",
        "0000000000000000FFFF00000100007F:075B,true",
        "00000000000000000000000000000000:075B,false"
    })
    void anAddressOfTheKernelsTableIsLoopbackOrNot(String address, boolean loopback) {
        assertThat(ListeningPorts.isLoopback(address)).isEqualTo(loopback);
    }

    @ParameterizedTest
    @CsvSource({
        "emqx,EMQ X Broker 4.4.19 is running now!,4.4.19",
        "emqx,EMQX 5.8.8 is running now!,5.8.8",
        "vernemq,Exec: /v/erts-14.2/bin/erlexec -boot /v/bin/../releases/2.0.1/vernemq,2.0.1"
    })
    void anErlangReleaseTellsItsVersionAsItStarts(String name, String line, String version) throws IOException {
        BrokerOutput output = new BrokerOutput(Files.writeString(folder.resolve("log"), "config is OK\n" + line));

        assertThat(output.version(Recipes.named(name).versionInOutput())).contains(version);
        assertThat(output.version(Recipe.ANY_VERSION)).contains(version);
    }

    @Test
    void whereTheSystemHidesTheCpuTimeOfOthersNoneIsRecorded() {
        ProcessHandle.Info hidden = stub(ProcessHandle.Info.class, Optional.empty());

        assertThat(ChildProcess.usageOf(List.of(stub(ProcessHandle.class, hidden))))
                .isEmpty();
        assertThat(ChildProcess.usageOf(List.of(ProcessHandle.current()))
                        .orElseThrow()
                        .cpuMs())
                .isPositive();
    }

    private static <T> T stub(Class<T> type, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> answer));
    }
}
