package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThousandsCheckTest {
    private static final String FORECAST =
            "forecast ../smc/src/test/resources/linear-v1.json --within 1ms --epsilon 0.4 --delta 0.4 --json ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            forecast model.json --within 1ms --clients 1,500 | write 1500. For two, repeat the flag, as in --clients 1 --clients 500.
            forecast model.json --within 1ms --clients=10,000 | write 10000.
            record --clients 500,1,500 | write 1500.
            cep run --rates 800,12,500 | write 12500.
            """)
    void aCommaThatMayGroupThousandsGetsAQuestion(String words, String remedy) {
        Invocation.of(words).assertRefused(ExitCode.BAD_INPUT, "is this one number or two? For one, " + remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --clients 50,100          | 50 100
            --clients 1,100,120       | 1 100 120
            --clients 1 --clients 100 | 1 100
            --clients 010             | 10
            """)
    void otherListsAreTakenAsTheyStand(String flags, String clients) throws IOException {
        JsonNode forecasts = Invocation.of(FORECAST + flags).json(ExitCode.DONE).get("forecasts");
        assertThat(forecasts.findValuesAsText("clients")).containsExactly(clients.split(" "));
    }
}
