package org.brokercast.app.campaign.results;

import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.RequirementEntry;
import org.brokercast.app.view.VerificationView;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Sprt;
import org.jspecify.annotations.Nullable;

/**
 * One requirement on one broker under one cap. What the repeats saw, in order, makes one test.
 *
 * @param forecast the mean of the repeats' forecasts; absent where no cell finished, or none forecast
 * @param path the test's evidence against each rival value, after each window; absent where no sequential test decides it
 */
public record Judgement(
        String broker,
        Cap cap,
        RequirementEntry requirement,
        Verification test,
        @Nullable Double forecast,
        Sprt.@Nullable Path path) {
    static Judgement of(Campaign campaign, int index, String broker, Cap cap, List<CellResult> results) {
        RequirementEntry requirement = campaign.requirements().get(index);
        VerifyPlan plan = campaign.planOf(requirement);
        Evidence evidence = CellResult.evidence(results, broker, cap, index);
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
                Verification.of(plan, evidence).despite(campaign.shortfallIn(CellResult.repeats(results, broker, cap))),
                forecast.isPresent() ? forecast.getAsDouble() : null,
                plan.path(evidence).orElse(null));
    }

    /** What was seen, and why there is no verdict where there is none. */
    String detail() {
        return test.seconds() == 0 ? "No run has finished." : VerificationView.seen(test);
    }
}
