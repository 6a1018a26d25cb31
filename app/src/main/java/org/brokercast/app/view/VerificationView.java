package org.brokercast.app.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Objects;
import org.brokercast.bench.verify.Verification;
import org.brokercast.model.Units;
import org.brokercast.smc.forecast.Forecast;
import org.jspecify.annotations.Nullable;

/** What is printed about a test on the real broker, of a required probability or of a forecast. */
public record VerificationView(
        @JsonUnwrapped Verification test,
        @Nullable Double required,
        @Nullable Forecast forecast) {
    public String text() {
        String claim = forecast != null
                ? "Forecast " + ForecastView.cell(forecast)
                : "Requirement of at least " + Units.plain(Objects.requireNonNull(required));
        return Units.format(
                "%s for %d clients within %s ms: %s.%nThe real broker gave %s over %d windows (%d %s, %s). %s",
                claim,
                test.clients(),
                Units.plain(test.withinMs()),
                test.verdict(),
                test.measured() == null ? "nothing" : "about " + Table.fixed(test.measured(), 2),
                test.windows(),
                test.sessions(),
                test.scope().phrase(),
                Units.clock(Units.ofMs(1000 * test.seconds())),
                test.reason());
    }
}
