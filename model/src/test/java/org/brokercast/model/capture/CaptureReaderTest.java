package org.brokercast.model.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CaptureReaderTest {
    private static final String REST =
            ",\"topic\":\"meters/7/data\",\"qos\":1,\"retain\":0,\"payloadlen\":30,\"payload\":";
    private static final String PLAIN = "{\"tst\":17000000SS" + REST + "\"x\"}\n";

    static Stream<String> spellings() {
        return Stream.of(
                PLAIN,
                PLAIN.replace("\n", "\r\n\r\n"),
                PLAIN.replace("SS", "SS000"),
                PLAIN.replace("/7/", "/a\"7/"),
                PLAIN.replace("/7/", "\\/\\u0037\\/"),
                PLAIN.replace("\"x\"", "\"\u00ff\u00c3\"\\\""),
                PLAIN.replace("\"x\"", "{\n \"topic\": \"a\",\n\n\"b\": [\n{}]}"),
                PLAIN.replace("\"x\"", '"' + "x".repeat(400_000) + '"'),
                "{\"tst\":\"2024-05-06T22:12:SS.000000Z+0100\"" + REST + "null}\n",
                "{\"tst\":\"2024-05-06T22:12:SS.250000-0500\"" + REST + "[1]}\n",
                "{\n\t\"tst\":\t17000000SS" + REST.replace(",", ",\n\t") + "{\n\t\t\"a\":\t1\n\t}\n}\n",
                "{\"payload\": {\"qos\": 0}, \"payloadlen\": 30, \"qos\": 1, \"retain\": false, \"topic\": \"meters/7/data\", \"tst\": 17000000SS}\n");
    }

    private static String lines(String form) {
        return IntStream.rangeClosed(5, 25)
                .mapToObj(i -> form.replace("SS", Integer.toString(2 * i)))
                .collect(Collectors.joining());
    }

    private static LearnedFleet assertRead(byte[] bytes, Path folder) throws IOException {
        LearnedFleet fleet = CaptureReader.read(Files.write(folder.resolve("capture"), bytes), Budget.unlimited())
                .learn();
        assertThat(fleet.messages()).isEqualTo(21);
        assertThat(fleet.yaml()).contains("rate: 1/2s", "/{id}/data\", payload: 30, qos: 1}");
        return fleet;
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("spellings")
    void readsEverySpelling(String form, @TempDir Path folder) throws IOException {
        assertThat(assertRead(lines(form).getBytes(ISO_8859_1), folder).warnings())
                .allMatch(warning -> warning.contains("whole seconds"));
    }

    @Test
    void readsPackedMarkedAndCutFiles(@TempDir Path folder) throws IOException {
        String text = lines(PLAIN);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        String cut = text + PLAIN.replace("SS", "52").substring(0, PLAIN.indexOf("30,") + 1);
        for (byte[] bytes : List.of(
                packed.toByteArray(), ("\uFEFF" + text).getBytes(UTF_8), text.getBytes(UTF_16), cut.getBytes(UTF_8))) {
            assertRead(bytes, folder);
        }
    }

    @Test
    void warnsOfWhatPercentCapitalJLeftOut(@TempDir Path folder) throws IOException {
        String text =
                lines(PLAIN.replace("\"x\"", "{}")) + "Error: Message payload is not valid JSON on topic secret.\n\n";

        assertThat(assertRead(text.getBytes(UTF_8), folder).yaml())
                .contains("lack 1 message")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|it is empty",
                "secret/1 21.5|line 1 is no JSON object",
                "{\"topic\":\"secret\"}|line 1 has no usable 'tst'",
                "{\"tst\":\"2024-13-45T00:00:00Z\",\"topic\":\"secret\"}|line 1 has no usable 'tst'",
                "{\"tst\":1,\"topic\":\"secret\",\"qos\":7}|line 1 has no usable 'qos'"
            })
    void refusesWhatIsNoCaptureWithoutQuotingIt(String text, String why) {
        assertThatThrownBy(() -> CaptureReader.read(new StringReader(text), "x", Budget.unlimited()))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("x is no capture", why, "mosquitto_sub")
                .hasMessageNotContaining("secret");
    }
}
