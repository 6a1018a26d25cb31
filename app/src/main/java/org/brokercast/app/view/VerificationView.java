package org.brokercast.app.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.bench.verify.Verification;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;

/** What is printed about a test on the real broker, of a required probability or of a forecast. */
public record VerificationView(
        @JsonUnwrapped Verification test,
        @Nullable Double required,
        @Nullable Forecast forecast) {
    public static VerificationView of(Verification test, @Nullable Forecast forecast) {
        Double required = Requirement.percentiles(written(test)).stream()
                .filter(rule -> forecast == null
                        && rule.scope().equals(test.scope())
                        && Objects.equals(rule.limitMs(), test.withinMs()))
                .map(Requirement.Percentile::share)
                .findFirst()
                .orElse(null);
        return new VerificationView(test, required, forecast);
    }

    private static List<Requirement> written(Verification test) {
        return test.requirements().stream()
                .filter(Finding::written)
                .map(Finding::requirement)
                .toList();
    }

    /** Whether a forecast failed only because the broker did better. */
    public boolean tooGloomy() {
        Double measured = test.measured();
        return forecast != null && test.reason().isEmpty() && measured != null && measured > forecast.probability();
    }

    public String text() {
        return String.join("\n", answer().lines());
    }

    /** The verdict and how sure it is, without a next step. */
    public PlainAnswer answer() {
        String claim = "with " + Units.counted(test.clients(), "client") + ", "
                + (forecast == null
                        ? (written(test).get(0) instanceof Requirement.Percentile ? "at least " : "")
                                + FindingsView.demands(written(test))
                        : "about " + test.scope().within(Units.percent(forecast.probability()), forecast.withinMs()));
        String subject = forecast == null ? "The requirement" : "The forecast";
        String verdict =
                switch (test.verdict()) {
                    case HOLDS -> subject + " holds: " + claim + ".";
                    case FAILS -> subject + " fails. It was that " + claim + ".";
                    case UNDECIDED -> subject + " is undecided. It is that " + claim + ".";
                };
        Claim tested = test.claim();
        String error = tested == null || test.method() == Method.OBSERVED
                ? ""
                : switch (test.verdict()) {
                    case HOLDS ->
                        "A broker that misses it would pass this test in at most " + Units.plain(100 * tested.beta())
                                + " % of runs.";
                    case FAILS ->
                        test.reason().isEmpty()
                                ? "A broker that clearly meets it would fail this test in at most "
                                        + Units.plain(100 * tested.alpha()) + " % of runs."
                                : "";
                    case UNDECIDED -> "";
                };
        return new PlainAnswer(verdict, (seen(test) + " " + error).strip(), "");
    }

    /** What a test measured, and why it has no verdict where it has none. */
    public static String seen(Verification test) {
        return Stream.of(
                        test.withinMs() == null
                                ? ""
                                : test.measured() == null
                                        ? "Too little was measured to count."
                                        : "On the broker, about " + Units.percent(test.measured())
                                                + " were in time, over " + Units.grouped(test.sessions()) + " "
                                                + test.scope().plural() + ".",
                        test.reason(),
                        switch (test.remedy()) {
                            case MORE_TIME ->
                                test.method() == Method.SEQUENTIAL
                                        ? "Raise the budget, or widen the margin."
                                        : "Raise the budget.";
                            case LESS_WORK_FOR_US -> "Use fewer clients, longer think times or a quieter machine.";
                            case WIDER_WINDOW, NONE -> "";
                        },
                        test.method() == Method.SEQUENTIAL
                                ? ""
                                : "This goes by what was observed in " + Units.clock(Units.ofMs(1000 * test.seconds()))
                                        + ", and not by a sequential test, which needs a steady load and a percentile.")
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
