package org.brokercast.app.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.brokercast.bench.verify.Verification;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.smc.forecast.Forecast;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerificationViewTest {
    @ParameterizedTest
    @CsvSource({"0.99, '', true", "0.3, '', false", "0.99, Messages were lost., false"})
    void aFailedForecastIsTooGloomyOnlyWhereTheBrokerDidBetter(double measured, String reason, boolean gloomy) {
        Verification test = new Verification(
                Verdict.FAILS,
                194,
                50.0,
                Scope.SESSIONS,
                null,
                9,
                5000,
                measured,
                30,
                reason,
                Method.OBSERVED,
                List.of());

        assertThat(VerificationView.of(test, new Forecast(194, 50, 0.69, 0.5, 0.9, 0.65, 0.75))
                        .tooGloomy())
                .isEqualTo(gloomy);
    }
}
