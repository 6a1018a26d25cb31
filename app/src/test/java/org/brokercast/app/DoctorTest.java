package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.cap.Enclosure;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DoctorTest {
    @Test
    @Tag("slow")
    void saysWhatWorksInTheFieldsOfVersion1() throws IOException {
        Programs.need("mosquitto");
        JsonNode found = Invocation.of("doctor --json").json(ExitCode.DONE);
        Map<String, String> statuses = found.path("checks")
                .valueStream()
                .collect(Collectors.toMap(
                        item -> item.path("name").asText(),
                        item -> item.path("status").asText()));

        assertThat(statuses)
                .containsEntry("caps", Enclosure.available() ? "ok" : "missing")
                .containsEntry("mosquitto", "ok")
                .containsKeys("memory", "rabbitmq", "nats", "emqx", "vernemq", "engine", "files", "steadiness");
        if (System.getenv("BROKERCAST_TEST_IMAGE") != null) {
            assertThat(statuses).containsEntry("engine", "ok").containsEntry("docker:emqx", "limited");
        }
        assertThat(found.path("referenceMicros").asDouble()).isPositive();
        assertThat(Promises.fieldsIn(List.of(found)))
                .containsAll(Promises.fieldsIn(
                        List.of(new ObjectMapper().readTree(new File("src/test/resources/doctor-v1.json")))));
    }

    @Test
    void theCompletionKnowsCommandsOptionsAndBrokers() {
        assertThat(Invocation.of("completion").out())
                .contains("complete -F _complete_brokercast", "doctor", "--find-max", "rabbitmq");
    }
}
