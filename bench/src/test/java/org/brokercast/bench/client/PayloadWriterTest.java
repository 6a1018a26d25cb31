package org.brokercast.bench.client;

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
import java.util.Optional;
import java.util.SplittableRandom;
import org.brokercast.model.session.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        SplittableRandom random = new SplittableRandom(1);
        for (int sequence = 0; sequence < 50; sequence++) {
            ByteBuf payload = Unpooled.buffer();
            writer.write(payload, 300, STAMP, -sequence, random);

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
        }
    }
}
