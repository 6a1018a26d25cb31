package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The search alone, against brokers whose limit is known. */
class MaxSearchTest {
    private static MaxSearch.Result search(int mostClients, Function<LoadPlan, LoadResult> broker) {
        return search(Cap.NONE, mostClients, broker);
    }

    private static MaxSearch.Result search(Cap cap, int mostClients, Function<LoadPlan, LoadResult> broker) {
        Profile profile = Profile.named("telemetry", Path.of(""));
        LoadPlan plan = new LoadPlan(
                Roster.ofLoad(profile, 50),
                1,
                1,
                Duration.ofSeconds(60),
                Duration.ZERO,
                Duration.ofSeconds(2),
                1,
                List.of(),
                true,
                1);
        return new MaxSearch(
                        MaxSearch.Goal.CLIENTS,
                        cap,
                        plan,
                        List.of(Requirement.parse("p99<50ms")),
                        broker,
                        Progress.SILENT)
                .upTo(mostClients, MaxSearch.LimitedBy.LOGINS, "");
    }

    private static LoadResult result(Verdict verdict, String bottleneck) {
        return result(verdict, bottleneck, null, 0);
    }

    private static LoadResult result(Verdict verdict, String bottleneck, String stoppedBy, long overQuota) {
        LoadResult.Spread spread = new LoadResult.Spread(1, 1.0, 1.0, 1.0, 1.0, 1.0);
        return new LoadResult(
                verdict,
                bottleneck,
                stoppedBy,
                false,
                List.of(),
                1,
                1,
                stoppedBy == null ? 1 : 0,
                new LoadResult.MessageCounts(1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0L, 1, 1),
                new LoadResult.Troubles(0, 0, 0, 0, 0, 0, 0, overQuota, 0, false, 0, 0, Map.of()),
                new LoadResult.Spreads(spread, spread, spread, null, null, null, null, null),
                Map.of(),
                Map.of(),
                List.of(),
                new LoadResult.Usage(1, 0.01, 0, 0, 5.0, null),
                List.of(),
                null);
    }

    private static LoadResult carrying(LoadPlan plan, int most) {
        return result(plan.roster().clients() <= most ? Verdict.HOLDS : Verdict.FAILS, null);
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 50, 333, 41_000})
    void itEndsJustBelowTheLimit(int limit) {
        MaxSearch.Result outcome = search(100_000, plan -> carrying(plan, limit));
        assertThat(outcome.most()).isBetween(limit / 1.03, (double) limit);
        assertThat(outcome.limitedBy()).isEqualTo(MaxSearch.LimitedBy.BROKER);
    }

    @Test
    void aBrokerThatUsesHalfOfASmallCapIsNotTakenForIdle() {
        assertThat(search(new Cap(10), 100_000, plan -> carrying(plan, 60)).steps())
                .allMatch(step -> step.load() <= 100);
        assertThat(search(100_000, plan -> carrying(plan, 60)).steps()).anyMatch(step -> step.load() == 200);
    }

    @Test
    void noOneRunThatMissesByChanceMovesTheAnswerFar() {
        int runs = search(100_000, plan -> carrying(plan, 3500)).steps().size();
        for (int unlucky = 0; unlucky < runs + 2; unlucky++) {
            AtomicInteger until = new AtomicInteger(unlucky);
            assertThat(search(100_000, plan -> carrying(plan, until.getAndDecrement() == 0 ? 0 : 3500))
                            .most())
                    .as("a hiccup in run %d", unlucky)
                    .isBetween(0.94 * 3500, 3500.0);
        }
    }

    @Test
    void onlyAFullRunConfirms() {
        assertThat(search(100_000, plan -> carrying(plan, plan.patient() ? 700 : 1000))
                        .most())
                .isBetween(500.0, 700.0);
    }

    @Test
    void theGeneratorsLimitIsNoVerdictOnTheBroker() {
        MaxSearch.Result outcome = search(
                100_000,
                plan -> plan.roster().clients() <= 900
                        ? result(Verdict.HOLDS, null)
                        : result(Verdict.UNDECIDED, "busy"));
        assertThat(outcome.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(outcome.limitedBy()).isEqualTo(MaxSearch.LimitedBy.GENERATOR);
    }

    @Test
    void aQuotaIsNotTheBrokersCapacity() {
        assertThat(search(
                                100_000,
                                plan -> plan.roster().clients() <= 900
                                        ? result(Verdict.HOLDS, null)
                                        : result(Verdict.FAILS, null, null, 1))
                        .limitedBy())
                .isEqualTo(MaxSearch.LimitedBy.QUOTA);
    }

    @Test
    void aBrokerThatDiesConfirmsNothing() {
        AtomicBoolean dead = new AtomicBoolean();
        MaxSearch.Result outcome = search(100_000, plan -> {
            dead.compareAndSet(false, plan.roster().clients() > 300);
            return dead.get() ? result(Verdict.UNDECIDED, null, "The broker died.", 0) : result(Verdict.HOLDS, null);
        });
        assertThat(outcome)
                .extracting(
                        MaxSearch.Result::verdict,
                        MaxSearch.Result::most,
                        MaxSearch.Result::limitedBy,
                        MaxSearch.Result::cause)
                .containsExactly(Verdict.UNDECIDED, null, MaxSearch.LimitedBy.STOPPED, "The broker died.");
    }

    @Test
    void itStopsWhereTheLoginsEnd() {
        MaxSearch.Result outcome = search(201, plan -> carrying(plan, 5000));
        assertThat(outcome.most()).isEqualTo(201);
        assertThat(outcome.limitedBy()).isEqualTo(MaxSearch.LimitedBy.LOGINS);
    }

    @Test
    void aBrokerThatCarriesNothingFails() {
        MaxSearch.Result outcome = search(1000, plan -> carrying(plan, 0));
        assertThat(outcome.most()).isNull();
        assertThat(outcome.verdict()).isEqualTo(Verdict.FAILS);
    }
}
