package org.brokercast.app.campaign.results;

import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CampaignRun;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Requirement;
import org.brokercast.app.view.VerificationView;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.bench.verify.Hypothesis;
import org.brokercast.bench.verify.Verification;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Sprt;
import org.jspecify.annotations.Nullable;

/**
 * One requirement on one broker under one cap. The repeats' windows, in order, make one sequential test.
 *
 * @param forecast the mean of the repeats' forecasts; absent where no cell finished, or none forecast
 * @param path the test's evidence against each rival value, after each window
 */
public record Judgement(
        String broker,
        Cap cap,
        Requirement requirement,
        Verification test,
        @Nullable Double forecast,
        Sprt.Path path) {
    static Judgement of(Campaign campaign, int index, String broker, Cap cap, List<CellResult> results) {
        Requirement requirement = campaign.requirements().get(index);
        Hypothesis hypothesis = requirement.hypothesis(campaign.verify());
        Evidence evidence = CampaignRun.evidence(results, broker, cap, index);
        OptionalDouble forecast = CellResult.repeats(results, broker, cap).stream()
                .flatMap(result -> Stream.ofNullable(Objects.requireNonNull(result.findings())
                        .requirements()
                        .get(index)
                        .forecast()))
                .mapToDouble(Forecast::probability)
                .average();
        return new Judgement(
                broker,
                cap,
                requirement,
                Verification.of(hypothesis, evidence)
                        .despite(campaign.shortfallIn(CellResult.repeats(results, broker, cap))),
                forecast.isPresent() ? forecast.getAsDouble() : null,
                Sprt.Path.of(hypothesis.claim(), evidence.windows()));
    }

    /** What was seen, and why there is no verdict where there is none. */
    String detail() {
        return test.seconds() == 0 ? "No run has finished." : VerificationView.seen(test);
    }
}
