package org.brokercast.app.serve;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.smc.forecast.Estimator;
import org.jspecify.annotations.Nullable;

/**
 * What {@code serve} and {@code predict} answer.
 *
 * @param extrapolated the parameters that lie outside what the model was trained on
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Reply(
        @Nullable Double prediction,
        boolean success,
        @Nullable Map<String, Double> quantiles,
        @Nullable Boolean extrapolation,
        @Nullable List<String> extrapolated,
        @Nullable Map<String, Long> assumed,
        @Nullable String error) {
    public static Reply to(String question, Estimator estimator) {
        try {
            Query query = new Query(
                    question,
                    estimator.stored().origin().ranges(),
                    estimator.predictor().steps());
            Estimator.Estimate estimate = estimator.estimate(query.trail());
            return new Reply(
                    estimate.prediction(),
                    true,
                    estimate.quantiles(),
                    !estimate.outside().isEmpty(),
                    estimate.outside().stream().map(Query.NAMES::get).toList(),
                    query.assumed,
                    null);
        } catch (InputException e) {
            return refusal(String.valueOf(e.getMessage()));
        }
    }

    static Reply refusal(String reason) {
        return new Reply(null, false, null, null, null, null, reason);
    }

    /** Returns the reply as JSON, on one line. */
    public String line() {
        return Documents.toTree(this).toString();
    }
}
