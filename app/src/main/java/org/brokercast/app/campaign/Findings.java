package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.view.CapacityView;
import org.brokercast.app.view.ForecastView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.app.view.TrainingView;
import org.brokercast.app.view.VerificationView;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Reading;
import org.jspecify.annotations.Nullable;

/**
 * What a cell that ran to its end found.
 *
 * @param figures those that brokers are ranked by, under the keys of {@link Figure}
 * @param ranked the case that all rivals ran; absent in the quick start
 * @param capacity from the cost model
 * @param tested the forecast that was tested on the broker, if any
 * @param requirements one for each of the campaign's, in order
 * @param training absent where this cell learned no model, as the forecast is. The recording is then the ranked case
 * @param confirmed the capacity that a search saw on the broker. Without one, a capacity among the figures is a forecast
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record Findings(
        Setup setup,
        RecordingView recording,
        @Nullable TrainingView training,
        @Nullable ForecastView forecast,
        Map<String, Double> figures,
        @Nullable RecordingView ranked,
        @Nullable Capacity capacity,
        @Nullable Test tested,
        List<Test> requirements,
        Plots plots,
        @Nullable Confirmed confirmed,
        @Nullable RankedDetail rankedDetail) {
    public Findings {
        Stream.of(setup, recording, figures, plots).forEach(Objects::requireNonNull);
        requirements = List.copyOf(requirements);
    }

    /**
     * What the ranked case says beyond its figures.
     *
     * @param inTime the share of its sessions within the threshold; absent where Brokercast's own delays may have decided it
     * @param percentiles each with the range in which its samples leave it, by the name of its figure
     * @param sharedProcess whether the broker's process serves other repeats too
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record RankedDetail(
            @Nullable Double inTime, int sessions, Map<String, Reading> percentiles, boolean sharedProcess) {}

    /**
     * What a search on the broker found.
     *
     * @param requirement the first percentile, which the shares of the search's steps are about
     * @param also the other rules; absent where there is none
     */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Confirmed(
            LongForm requirement,
            SeenCapacity seen,
            @Nullable List<String> also) {
        public record LongForm(Scope scope, double withinMs, double probability) {}

        public static Confirmed of(List<Requirement> rules, SeenCapacity seen) {
            Requirement.Percentile first = Requirement.percentiles(rules).get(0);
            return new Confirmed(
                    new LongForm(first.scope(), first.limitMs(), first.share()),
                    seen,
                    rules.stream()
                            .filter(rule -> !rule.equals(first))
                            .map(Requirement::text)
                            .toList());
        }

        List<Requirement> rules() {
            return Stream.concat(
                            Stream.of(Requirement.Percentile.of(
                                    requirement.scope, requirement.probability, requirement.withinMs)),
                            Requirement.parse(Objects.requireNonNullElse(also, List.of())).stream())
                    .toList();
        }
    }

    /** The capacity in words, where one was confirmed. It is no answer for a load of which something was not run. */
    public Optional<PlainAnswer> capacityAnswer(Shortfall shortfall) {
        return Optional.ofNullable(confirmed)
                .map(found -> new CapacityView(setup.broker(), setup.broker().cap(), setup.profile(), found.rules())
                        .confirmed(capacity, found.seen))
                .map(answer -> shortfall.any()
                        ? new PlainAnswer(
                                "The capacity for your profile is undecided. " + shortfall.text(),
                                "What follows is for the load that was run in its place. " + answer.answer() + " "
                                        + answer.certainty(),
                                answer.next())
                        : answer);
    }

    /** How much slower than at the reference speed the machine was in the ranked case; 1 where that is not known. */
    public double rankedSlowness() {
        return Stream.ofNullable(ranked)
                .flatMap(view -> view.cases().stream())
                .map(Case::result)
                .filter(Objects::nonNull)
                .mapToDouble(Case.Result::slowness)
                .findFirst()
                .orElse(1);
    }

    /**
     * A {@link VerifyPlan} as a cell stores it. That of a requirement is worked out from the campaign again.
     *
     * @param method absent for a sequential test
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record StoredPlan(
            @Nullable Claim claim,
            int clients,
            @Nullable Double withinMs,
            Scope scope,
            boolean noneLost,
            @Nullable Method method) {
        public static StoredPlan of(VerifyPlan plan) {
            return new StoredPlan(
                    plan.claim(),
                    plan.clients(),
                    plan.percentile().map(Requirement.Percentile::limitMs).orElse(null),
                    plan.scope(),
                    plan.requirements().contains(Requirement.Amount.NONE_LOST),
                    plan.method() == Method.SEQUENTIAL ? null : plan.method());
        }

        public VerifyPlan ofForecast() {
            return new VerifyPlan(
                    clients,
                    List.of(VerifyPlan.forecastRule(
                            scope, Objects.requireNonNull(claim).probability(), Objects.requireNonNull(withinMs))),
                    Objects.requireNonNullElse(method, Method.SEQUENTIAL),
                    claim);
        }
    }

    /** A test on the broker, what the model expected of it, and what this cell saw of it. */
    public record Test(StoredPlan hypothesis, @Nullable Forecast forecast, Evidence evidence) {
        public Test {
            Stream.of(hypothesis, evidence).forEach(Objects::requireNonNull);
        }

        public VerificationView view() {
            return new VerificationView(verification(), null, forecast);
        }

        /** Of the forecast that was tested. */
        public Verification verification() {
            return Verification.of(hypothesis.ofForecast(), evidence);
        }
    }

    /** The case that all rivals ran, or the whole recording where the campaign ranks nothing. */
    public RecordingView rankedOrRecording() {
        return Objects.requireNonNullElse(ranked, recording);
    }
}
