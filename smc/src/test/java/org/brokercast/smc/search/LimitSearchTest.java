package org.brokercast.smc.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.brokercast.smc.search.Probe.Outcome;
import org.junit.jupiter.api.Test;

class LimitSearchTest {
    private static final Ladder CLIENTS = new Ladder(1, 140, 100_000, 1.15, 1.07, true);

    /** A probe whose runs are written out by the test, and that has time for so many. */
    private static class Scripted implements Probe<Outcome> {
        final List<Double> loads = new ArrayList<>();
        private final int time;
        private final BiFunction<Double, Boolean, Outcome> broker;

        Scripted(int time, BiFunction<Double, Boolean, Outcome> broker) {
            this.time = time;
            this.broker = broker;
        }

        @Override
        public Outcome run(double load, boolean confirming) {
            loads.add(load);
            return broker.apply(load, confirming);
        }

        @Override
        public Outcome outcome(Outcome seen) {
            return seen;
        }

        @Override
        public int runsLeft() {
            return time - loads.size();
        }
    }

    private static Outcome upTo(double limit, double load) {
        return load <= limit ? Outcome.MET : Outcome.MISSED;
    }

    @Property
    void anExactSearchFindsTheVeryLimit(
            @ForAll @IntRange(max = 1200) int limit, @ForAll @IntRange(min = 1, max = 2000) int first) {
        assertThat(LimitSearch.exact(new Ladder(1, first, 1000, 2, 1, true), load -> load <= limit))
                .isEqualTo(Math.min(1000, limit));
    }

    @Test
    void aLoadThatIsNoWholeNumberIsFoundToTheTolerance() {
        assertThat(LimitSearch.exact(new Ladder(0.01, 50, 1e9, 2, 1.04, false), load -> load <= 0.777))
                .isBetween(0.777 / 1.04, 0.777);
    }

    @Property
    void howeverNoisyTheRunsAreNoneAtOrBelowTheAnswerMissed(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 30) int time) {
        Random noise = new Random(seed);
        Scripted probe =
                new Scripted(time, (load, confirming) -> upTo(150 * Math.exp(0.15 * noise.nextGaussian()), load));
        Limit<Outcome> limit = LimitSearch.noisy(CLIENTS, probe);

        assertThat(limit.runs()).hasSameSizeAs(probe.loads).hasSizeLessThanOrEqualTo(time);
        limit.confirmed().ifPresent(answer -> {
            assertThat(limit.last()).isEqualTo(new Limit.Run<>(answer, true, Outcome.MET, Outcome.MET));
            assertThat(limit.runs()).filteredOn(run -> run.load() <= answer).allMatch(run -> run.seen() == Outcome.MET);
        });
    }

    @Test
    void aConfirmationThatMissesLowersTheAnswer() {
        Limit<Outcome> limit =
                LimitSearch.noisy(CLIENTS, new Scripted(99, (load, confirming) -> upTo(confirming ? 120 : 150, load)));
        assertThat(limit.runs())
                .filteredOn(Limit.Run::confirming)
                .map(Limit.Run::load)
                .containsExactly(150.0, 132.0, 102.0);
        assertThat(limit.confirmed()).hasValue(102);
    }

    @Test
    void withoutABudgetItFallsInSmallStepsAtFirstAndEnds() {
        Scripted probe = new Scripted(0, (load, confirming) -> upTo(confirming ? 0 : 150, load)) {
            @Override
            public int runsLeft() {
                return UNLIMITED;
            }
        };
        Limit<Outcome> limit = LimitSearch.noisy(CLIENTS, probe);
        assertThat(limit.runs())
                .filteredOn(Limit.Run::confirming)
                .map(Limit.Run::load)
                .startsWith(150.0, 145.0, 140.0)
                .hasSize(10);
        assertThat(limit.confirmed()).isEmpty();
    }

    @Test
    void timeIsKeptForTheConfirmation() {
        Scripted probe = new Scripted(4, (load, confirming) -> Outcome.MET);
        assertThat(LimitSearch.noisy(CLIENTS, probe).confirmed()).hasValue(161);
        assertThat(probe.loads).containsExactly(140.0, 161.0, 161.0);
    }

    @Test
    void theLastRunGoesBackToALoadThatMetIt() {
        Scripted probe = new Scripted(5, (load, confirming) -> upTo(confirming ? 170 : 1000, load));
        assertThat(LimitSearch.noisy(CLIENTS, probe).confirmed()).hasValue(161);
        assertThat(probe.loads).containsExactly(140.0, 161.0, 212.0, 212.0, 161.0);
    }

    @Test
    void aTrialAloneConfirmsNothing() {
        Limit<Outcome> limit = LimitSearch.noisy(CLIENTS, new Scripted(1, (load, confirming) -> Outcome.MET));
        assertThat(limit.met()).isEqualTo(140);
        assertThat(limit.confirmed()).isEmpty();
    }

    @Test
    void anAbortedRunEndsTheSearchAndAnUnclearOneBoundsIt() {
        Scripted aborting = new Scripted(99, (load, confirming) -> load < 200 ? Outcome.MET : Outcome.ABORTED);
        assertThat(LimitSearch.noisy(CLIENTS, aborting).confirmed()).isEmpty();
        assertThat(aborting.loads).containsExactly(140.0, 161.0, 212.0);
        Scripted unclear = new Scripted(99, (load, confirming) -> load < 200 ? Outcome.MET : Outcome.UNCLEAR);
        assertThat(LimitSearch.noisy(CLIENTS, unclear).confirmed().orElseThrow())
                .isBetween(200 / 1.07, 199.0);
    }

    @Test
    void aHiccupIsTriedAgainButNeverInAConfirmation() {
        Set<Boolean> hiccuped = new HashSet<>();
        Scripted probe =
                new Scripted(99, (load, confirming) -> hiccuped.add(confirming) ? Outcome.MISSED : upTo(1000, load)) {
                    @Override
                    public boolean mayBeHiccup(Outcome seen) {
                        return true;
                    }
                };
        assertThat(LimitSearch.noisy(CLIENTS, probe).confirmed().orElseThrow()).isBetween(0.88 * 1000 / 1.07, 880.0);
        assertThat(probe.loads).startsWith(140.0, 140.0, 161.0);
    }
}
