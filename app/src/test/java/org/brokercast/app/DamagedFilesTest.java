package org.brokercast.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(30)
class DamagedFilesTest {
    @TempDir
    Path folder;

    static Stream<Arguments> readers() {
        return Stream.of(
                Arguments.of("forecast {} --clients 5 --within 1s", "../smc/src/test/resources/queue-v1.json"),
                Arguments.of(
                        "check --broker embedded --replay {}", "../check/src/test/resources/counterexample-v1.json"),
                Arguments.of("cep predict {} 1,1,1", "src/test/resources/cep-v1/model.json"),
                Arguments.of("run {} --dry-run", "../src/examples/campaign.yaml"),
                Arguments.of("cep run {} --plan plain", "../src/examples/doors.yaml"));
    }

    @ParameterizedTest
    @MethodSource("readers")
    void aTruncatedCorruptHugeOrDeepFileIsRefusedByName(String command, Path sound) throws IOException {
        String text = Files.readString(sound);
        Path file = folder.resolve("with spaces " + sound.getFileName());
        for (String damaged : List.of(
                "",
                text.substring(0, text.lastIndexOf('[') + 1),
                text.replaceAll("\\d+", "[]"),
                "\0".repeat(1000),
                "[".repeat(500_000),
                "{\"brokers\": ".repeat(50_000),
                "{\"format\": \"x\"}" + " ".repeat(65 << 20))) {
            Invocation.of(command, Files.writeString(file, damaged)).assertRefused(2, file.toString());
        }
    }
}
