package org.brokercast.engine.publish;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadWriterTest {
    private static final long STAMP = 0xF123456789ABCDEFL;

    @Test
    void aTemplateGivesValidJsonOfTheAskedSizeWhoseStampIsFoundAgain(@TempDir Path folder) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("fleet.yaml"), """
        stay: true
        message:
          template: '{"id": "{id}", "n": {seq}, "at": "{isoTime}", "ms": {time}, "c": {random:-1.5..-0.1}, "t": "{text:4}"}'
        """));
        PayloadWriter writer = new PayloadWriter(
                new PayloadWriter.Form(profile.main().setup().message()), Device.plain("a\"b", Optional.empty(), 60));
        StampReader reader = new StampReader(profile);

        for (int sequence = 0; sequence < 50; sequence++) {
            ByteBuf payload = Unpooled.buffer();
            writer.write(payload, 300, STAMP, -sequence, 1_700_000_000_000L + sequence, sequence, 0);

            JsonNode json = new ObjectMapper().readTree(ByteBufUtil.getBytes(payload));
            assertThat(payload.readableBytes()).isEqualTo(300);
            assertThat(json.get("id").asText()).isEqualTo("a\"b");
            assertThat(json.get("n").asInt()).isEqualTo(sequence);
            assertThat(json.get("c").asDouble()).isBetween(-1.5, -0.1);
            assertThat(json.get("t").asText()).matches("[a-z]{4}");
            assertThat(Instant.parse(json.get("at").asText()))
                    .isBeforeOrEqualTo(Instant.ofEpochMilli(json.get("ms").asLong()));
            assertThat(reader.read(payload, 0, 300)).isTrue();
            assertThat(reader.high()).isEqualTo(STAMP);
            assertThat(reader.low()).isEqualTo(-sequence);
            assertThat(reader.intact(payload, 0, 300, 300)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{stay: true}", "{stay: true, message: {template: 'n={seq} {stamp} {text:9}'}}"})
    void aChangedByteOrLengthIsNoticed(String yaml, @TempDir Path folder) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("fleet.yaml"), yaml));
        PayloadWriter writer = new PayloadWriter(
                new PayloadWriter.Form(profile.main().setup().message()), Device.plain("a", Optional.empty(), 60));
        StampReader reader = new StampReader(profile);
        for (int bytes : List.of(61, 70_000)) {
            ByteBuf payload = Unpooled.buffer();
            writer.write(payload, bytes, STAMP, 7, 0, 0, 0);
            IntPredicate intactUpTo = to -> reader.read(payload, 0, to) && reader.intact(payload, 0, to, bytes);

            assertThat(intactUpTo.test(bytes)).isTrue();
            assertThat(IntStream.of(0, 12, bytes - 1).filter(intactUpTo)).isEmpty();
            for (int at = 0; at < bytes; at += 1 + at / 40) {
                payload.setByte(at, payload.getByte(at) ^ 1);
                assertThat(intactUpTo.test(bytes)).as("byte %d", at).isFalse();
                payload.setByte(at, payload.getByte(at) ^ 1);
            }
        }
    }
}
