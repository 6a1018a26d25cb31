package org.brokercast.app.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Objects;
import org.brokercast.app.render.PlainAnswer;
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
        return String.join("\n", answer().lines());
    }

    /** The verdict and how sure it is, without a next step. */
    public PlainAnswer answer() {
        String claim = "with " + Units.counted(test.clients(), "client") + ", "
                + (forecast == null
                        ? "at least " + test.scope().within(Objects.requireNonNull(required), test.withinMs())
                        : "about " + test.scope().within(Units.percent(forecast.probability()), test.withinMs()));
        String subject = forecast == null ? "The requirement" : "The forecast";
        String verdict =
                switch (test.verdict()) {
                    case HOLDS -> subject + " holds: " + claim + ".";
                    case FAILS -> subject + " fails. It was that " + claim + ".";
                    case UNDECIDED -> subject + " is undecided. It is that " + claim + ".";
                };
        String error =
                switch (test.verdict()) {
                    case HOLDS ->
                        "A broker that misses it would pass this test in at most "
                                + Units.plain(100 * test.claim().beta()) + " % of runs.";
                    case FAILS ->
                        test.reason().isEmpty()
                                ? "A broker that clearly meets it would fail this test in at most "
                                        + Units.plain(100 * test.claim().alpha()) + " % of runs."
                                : "";
                    case UNDECIDED -> "";
                };
        return new PlainAnswer(verdict, (seen(test) + " " + error).strip(), "");
    }

    /** What a test measured, and why it has no verdict where it has none. */
    public static String seen(Verification test) {
        return ((test.measured() == null
                                ? "Too little was measured to count."
                                : "On the broker, about " + Units.percent(test.measured()) + " were in time, over "
                                        + Units.grouped(test.sessions()) + " "
                                        + test.scope().plural() + ".")
                        + " " + test.reason())
                .strip();
    }
}
