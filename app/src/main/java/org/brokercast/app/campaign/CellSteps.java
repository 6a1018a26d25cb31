package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.bench.record.Plan;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.document.ShareReader;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;

/** The settings of each stage of a cell, as a campaign's file has them. A key that is left out takes its default. */
public final class CellSteps {
    private static final int MOST_POINTS = 50;

    private CellSteps() {}

    /** The recording that the cost model learns from. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Recorded(
            @Nullable String plan,
            @Nullable List<Integer> clients,
            @Nullable Duration duration) {
        static final Recorded USUAL = new Recorded(null, null, Defaults.CAMPAIGN_RECORD_BUDGET);

        /** Records nothing to learn from, so that the campaign only measures its ranked case and tests its requirements. */
        public static final Recorded NONE = new Recorded("none", null, null);

        public Recorded {
            Plan.chosen(
                    "none".equalsIgnoreCase(plan) ? null : plan,
                    clients == null ? null : counts(clients),
                    duration == null ? null : positive(duration, "duration"));
        }

        /** The plan, in a share of its time. */
        public Plan toPlan(double share) {
            Duration whole = Plan.chosen(plan, clients, duration).budget();
            return Plan.chosen(plan, clients, Units.ofMs(share * Units.toMs(whole)));
        }
    }

    /** The cost model: without a kind, the best of those that are quick to simulate. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Train(@Nullable ModelKind model, Duration budget) {
        @JsonCreator
        public static Train of(
                @JsonProperty("model") @Nullable ModelKind model, @JsonProperty("budget") @Nullable Duration budget) {
            return new Train(
                    model, positive(Objects.requireNonNullElse(budget, Defaults.CAMPAIGN_TRAIN_BUDGET), "budget"));
        }
    }

    /**
     * The points to forecast. Where a list is empty, the recording decides.
     *
     * @param test for how long one forecast is tested on the broker at most; 0 for not at all
     */
    public record Forecasts(List<Integer> clients, List<Duration> within, Duration budget, Duration test) {
        @JsonCreator
        public static Forecasts of(
                @JsonProperty("clients") @Nullable List<Integer> clients,
                @JsonProperty("within") @Nullable List<Duration> within,
                @JsonProperty("budget") @Nullable Duration budget,
                @JsonProperty("test") @Nullable Duration test) {
            List<Duration> thresholds = items(Objects.requireNonNullElse(within, List.of()), "within", MOST_POINTS);
            thresholds.forEach(threshold -> positive(threshold, "within"));
            return new Forecasts(
                    counts(Objects.requireNonNullElse(clients, List.of())),
                    thresholds,
                    positive(Objects.requireNonNullElse(budget, Duration.ofSeconds(15)), "budget"),
                    Objects.requireNonNullElse(test, Duration.ofSeconds(90)));
        }
    }

    /**
     * How brokers are ranked: all run one case of {@code clients}, and their capacity is for the share
     * {@code probability} of the sessions {@code within} a threshold.
     *
     * @param duration for how long that case measures at least
     * @param longest up to which it goes on for a percentile that has too few samples; absent where it does not
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Rank(
            int clients,
            Duration within,
            double probability,
            Duration duration,
            @Nullable Duration longest) {
        public Requirement.Percentile rule() {
            return Requirement.Percentile.of(Scope.SESSIONS, probability, Units.toMs(within));
        }
    }

    /** The same in a file, where the defaults come from the rest of the campaign. */
    public record RankText(
            @Nullable Integer clients,
            @Nullable Duration within,

            @JsonDeserialize(using = ShareReader.class) @Nullable
            Double probability,

            @Nullable Duration duration,
            @Nullable Duration longest) {
        static final RankText NONE = new RankText(null, null, null, null, null);

        public RankText {
            InputException.require(
                    duration == null || longest == null || longest.compareTo(duration) >= 0,
                    "'longest' cannot be shorter than 'duration'.");
            Stream.ofNullable(clients).forEach(Profile::checkClients);
            Stream.ofNullable(within).forEach(time -> positive(time, "within"));
            Stream.ofNullable(probability).forEach(Claim::checkRequired);
            Stream.ofNullable(duration).forEach(time -> positive(time, "duration"));
        }
    }

    /**
     * The sequential test of a requirement.
     *
     * @param budget for one requirement, broker and cap, over all repeats
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Verify(
            double alpha,
            double beta,
            @Nullable Double margin,
            @Nullable Duration budget) {
        @JsonCreator
        public static Verify of(
                @JsonProperty("alpha") @Nullable Double alpha,
                @JsonProperty("beta") @Nullable Double beta,
                @JsonProperty("margin") @Nullable Double margin,
                @JsonProperty("budget") @Nullable Duration budget) {
            Claim trial = Claim.requirement(
                    0.5,
                    null,
                    Objects.requireNonNullElse(alpha, Defaults.ERROR_RATE),
                    Objects.requireNonNullElse(beta, Defaults.ERROR_RATE));
            return new Verify(trial.alpha(), trial.beta(), margin, budget == null ? null : positive(budget, "budget"));
        }
    }

    /** Makes a campaign reproduce the thesis, with {@code scale} times its number of cases. */
    public record Thesis(double scale) {
        private static final double MOST_SCALE = 10;

        public Thesis {
            if (!(scale > 0 && scale <= MOST_SCALE)) {
                throw new InputException(
                        "the scale must lie above 0, and at most at " + Units.plain(MOST_SCALE) + ", as in 0.2.");
            }
        }

        /** This budget applies to each network. */
        Duration trainingBudget() {
            return Duration.ofSeconds(Math.max(10, Math.round(240 * scale)));
        }
    }

    static Duration positive(@Nullable Duration time, String key) {
        if (time == null || time.isZero()) {
            throw new InputException("'" + key + "' needs a time above 0, such as 50ms or 3m.");
        }
        return time;
    }

    static <T> List<T> items(List<T> items, String key, int most) {
        if (items.size() > most || items.stream().anyMatch(Objects::isNull)) {
            throw new InputException("'" + key + "' takes at most " + most + " items, and no empty one.");
        }
        return List.copyOf(items);
    }

    private static List<Integer> counts(List<Integer> clients) {
        return items(clients, "clients", MOST_POINTS).stream()
                .map(Profile::checkClients)
                .toList();
    }
}
