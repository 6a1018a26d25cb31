package org.brokercast.smc.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Precision;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The budgets end by an interrupt at a known report of progress, so nothing depends on the machine's speed. */
class BudgetedForecastTest {
    private static final List<Requirement.Percentile> HALF =
            List.of(Requirement.Percentile.of(Scope.SESSIONS, 0.5, 50));
    private static final Forecaster QUEUE = Forecaster.read(Path.of("src/test/resources/queue-v1.json"));
    private static final Precision ROUGH = new Precision(0.2, 0.05);
    private static final List<Double> WITHIN_MS = List.of(50.0);

    @Test
    void anAmpleBudgetChangesNothing() {
        Budget budget = Budget.untilInterrupt(Duration.ofHours(1));

        Outlook outlook = QUEUE.within(budget)
                .forecastInShare(0.5, 100, Profile.DEFAULT, WITHIN_MS, ROUGH, 1, Progress.SILENT)
                .orElseThrow();

        assertThat(outlook.forecasts())
                .isEqualTo(QUEUE.forecast(100, Profile.DEFAULT, WITHIN_MS, ROUGH, 1, Progress.SILENT)
                        .forecasts());
        assertThat(outlook.runs()).isEqualTo(ROUGH.samples());
        assertThat(budget.cutShort()).isFalse();
    }

    @Test
    void fewerRunsWidenTheIntervalToWhatTheyCanShow() {
        Budget budget = Budget.untilInterrupt(null);

        Outlook outlook = QUEUE.within(budget)
                .forecastInShare(0, 2, Profile.DEFAULT, List.of(15_000.0), Precision.DEFAULT, 1, Progress.SILENT)
                .orElseThrow();

        // Where all of n runs succeed, the bound is the nth root of half of delta.
        assertThat(outlook.runs()).isBetween(1, Runtime.getRuntime().availableProcessors());
        assertThat(outlook.forecasts().get(0).samplingLow())
                .isCloseTo(Math.pow(0.005, 1.0 / outlook.runs()), within(1e-6));
        assertThat(budget.cutShort()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 9, 15})
    void anInterruptedSearchGivesARangeThatHoldsTheFullAnswer(int reports) {
        Budget budget = Budget.untilInterrupt(null);
        AtomicInteger left = new AtomicInteger(reports);
        Progress interrupter = new Progress() {
            @Override
            public void update(String activity, Duration time) {
                if (left.decrementAndGet() == 0) {
                    Thread.currentThread().interrupt();
                }
            }
        };

        Capacity soFar = Capacity.search(QUEUE.within(budget), Profile.DEFAULT, HALF, ROUGH, 1, interrupter)
                .orElseThrow();

        assertThat(List.of(budget.interrupted(), budget.cutShort())).containsOnly(true);
        assertThat(Capacity.search(QUEUE, Profile.DEFAULT, HALF, ROUGH, 1, Progress.SILENT)
                        .orElseThrow()
                        .clients())
                .isBetween(soFar.clients(), soFar.high());
        assertThat(soFar.clients()).isPositive();
    }

    @Test
    void withoutAnyRunThereIsNoAnswer() {
        assertThat(Capacity.search(
                        QUEUE.within(Budget.of(Duration.ZERO)), Profile.DEFAULT, HALF, ROUGH, 1, Progress.SILENT))
                .isEmpty();
    }

    @Test
    void anInterruptCancelsWorkThatNobodyAwaitsAnAnswerOf() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> Capacity.search(QUEUE, Profile.DEFAULT, HALF, ROUGH, 1, Progress.SILENT)
                        .orElseThrow())
                .isInstanceOf(CancellationException.class);
    }
}
