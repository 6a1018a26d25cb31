package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.serve.PredictionServer;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.smc.forecast.Estimator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class ServingTest {
    private static final Path LINEAR = Path.of("../smc/src/test/resources/linear-v1.json");
    private static final String QUESTION = "msg=publish&totalsubscriptions=42&subscribers=2&activerequests=10";

    @Test
    void theServerAnswersWithTheRegressionsValueAndRefusesABadRequest() throws Exception {
        JsonNode slopes = StoredModel.read(LINEAR).parameters().at("/regression/slopesMs");
        double expected = StoredModel.read(LINEAR)
                        .parameters()
                        .at("/regression/interceptsMs/2")
                        .asDouble()
                + 10 * slopes.get(1).asDouble()
                + 4 * slopes.get(2).asDouble()
                + 2 * slopes.get(3).asDouble();

        try (PredictionServer server =
                new PredictionServer(Estimator.read(LINEAR, 1), new InetSocketAddress("127.0.0.1", 0))) {
            String question = QUESTION.replace("=42", "=4");
            JsonNode answer = get(server, "/predict?" + question, 200);

            assertThat(answer.path("success").asBoolean()).isTrue();
            assertThat(answer.path("prediction").asDouble()).isPositive().isCloseTo(expected, within(1e-9));
            assertThat(get(server, "/predict?" + question.replace("activerequests", "activerquests"), 200))
                    .isEqualTo(answer);
            assertThat(get(server, "/predict?msg=publish&subscribers=-1", 400).toString())
                    .contains("\"success\":false", "subscribers is '-1'");
            assertThat(get(server, "/predict?msg=publish&subscriber=1", 400)
                            .path("error")
                            .asText())
                    .contains("Did you mean 'subscribers'");
            assertThat(get(server, "/predict", 400).path("error").asText()).contains("msg is missing");
            assertThat(get(server, "/", 404).path("success").asBoolean(true)).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource(ModelKind.class)
    void predictAnswersEveryLineWithQuantilesAndFlagsExtrapolation(ModelKind kind) throws IOException {
        Invocation run = Invocation.reading(
                "msg=connect\nnonsense\nmsg=publish&activerequests=900000\n",
                "predict {}",
                LINEAR.resolveSibling(kind + "-v1.json"));

        List<JsonNode> answers = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(run.out())
                .readAll();

        assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
        assertThat(run.out()).hasLineCount(3);
        assertThat(answers)
                .extracting(answer -> answer.path("success").asBoolean())
                .containsExactly(true, false, true);
        assertThat(answers.get(0).path("quantiles"))
                .extracting(JsonNode::asDouble)
                .hasSize(6)
                .isSorted();
        assertThat(answers.get(0).path("extrapolation").asBoolean(true)).isFalse();
        assertThat(answers.get(2).path("extrapolated"))
                .extracting(JsonNode::asText)
                .containsExactly("activerequests");
    }

    private static JsonNode get(PredictionServer server, String path, int status) throws Exception {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return new ObjectMapper().readTree(response.body());
    }
}
