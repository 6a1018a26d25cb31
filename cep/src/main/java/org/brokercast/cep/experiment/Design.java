package org.brokercast.cep.experiment;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.apache.commons.math3.util.MathArrays;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.pattern.EventPattern;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Setup;
import org.jspecify.annotations.Nullable;

/**
 * All that is fixed for an experiment.
 *
 * @param rates the total rates that the plan varies
 * @param duration the measured part of a configuration
 * @param broker its name, cap and protocol
 * @param equipment absent where the experiment was stored without it
 */
public record Design(
        String format,
        int version,
        Topology scenario,
        Plan plan,
        List<Double> rates,
        List<Double> balances,
        Duration duration,
        String broker,
        String machine,
        long seed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Equipment equipment) {
    static final String FORMAT = "brokercast-cep-experiment";
    static final int VERSION = 1;

    private static final int MOST_CONFIGURATIONS = 10_000;
    private static final double GRID_NEIGHBOUR_RATE = 50;
    private static final double SWEEP_NEIGHBOUR_RATE = 300;

    /** Which configurations are run. The first three are the thesis's tables 4.3, 4.1 and 4.2. */
    public enum Plan {
        GRID("50 156 261 367 472 578 683 789 894 1000", "1 112 223 334 445 556 667 778 889 1000"),
        RATES("50 100 200 300 400 500 600 700 800 1000 1050 2780", "500"),
        BALANCES("1000", "1 2 3 6 25 60 150 250 500 1300 1500 2900 3600 5000 6300"),
        /** As many as the grid, but each rate is split at random among all operators of the node, and each draws a score. */
        MIXED("100 200 300 400 500 600 700 800 900 1000", "1 1 2 3 6 25 60 150 500 1000"),
        /** The scenario's producers, as they are written. */
        PLAIN("0", "1");

        private final String rates;
        private final String balances;

        Plan(String rates, String balances) {
            this.rates = rates;
            this.balances = balances;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Design {
        Objects.requireNonNull(plan);
        Objects.requireNonNull(duration);
        rates.forEach(Topology::checkRate);
        if ((long) rates.size() * balances.size() > MOST_CONFIGURATIONS) {
            throw new InputException("An experiment has at most " + MOST_CONFIGURATIONS
                    + " configurations. Give fewer rates or scores.");
        }
        if (plan != Plan.PLAIN && scenario.subject().operators().size() < 2) {
            throw new InputException("Interference needs a second operator on node "
                    + scenario.subject().name() + ". Add one, or use 'cep run " + Setting.PLAN.at(Plan.PLAIN) + "'.");
        }
    }

    public Design on(@Nullable Equipment other) {
        return new Design(format, version, scenario, plan, rates, balances, duration, broker, machine, seed, other);
    }

    /** Empty lists stand for the plan's own values. */
    public static Design of(
            Topology scenario,
            Plan plan,
            List<Double> rates,
            List<Double> balances,
            Duration duration,
            String broker,
            long seed) {
        Design design = new Design(
                FORMAT,
                VERSION,
                scenario,
                plan,
                rates.isEmpty() ? numbers(plan.rates) : rates,
                balances.isEmpty() ? numbers(plan.balances) : balances,
                duration,
                broker,
                Setup.Machine.here().phrase(),
                seed,
                null);
        design.configurations().forEach(phase -> ConfigurationRun.checkSize(design.settling(), phase, phase));
        return design;
    }

    private static List<Double> numbers(String words) {
        return Arrays.stream(words.split(" ", -1)).map(Double::valueOf).toList();
    }

    /** A pattern of one type is always balanced. */
    static Map<Integer, Double> load(Operator operator, double rate, double score) {
        return Balance.rates(
                operator.types(), rate, Set.copyOf(operator.types()).size() == 1 ? 1 : score);
    }

    /** The varied operator, its neighbour, and any others on their node. */
    public List<Operator> subjects() {
        return scenario.operatorsOn(scenario.subject());
    }

    /** The number of configurations. */
    public int size() {
        return rates.size() * balances.size();
    }

    List<LoadPhase> configurations() {
        Random random = new Random(seed);
        return rates.stream()
                .flatMap(rate -> balances.stream().map(score -> new LoadPhase(duration, loads(rate, score, random))))
                .toList();
    }

    private Map<String, Map<Integer, Double>> loads(double rate, double score, Random random) {
        Map<String, Map<Integer, Double>> loads = scenario.loads();
        List<Operator> subjects = subjects();
        if (plan == Plan.MIXED) {
            double[] shares = MathArrays.normalizeArray(
                    random.doubles(subjects.size(), 0.1, 1).toArray(), rate);
            for (int i = 0; i < shares.length; i++) {
                loads.put(
                        subjects.get(i).name(),
                        load(subjects.get(i), shares[i], balances.get(random.nextInt(balances.size()))));
            }
        } else if (plan != Plan.PLAIN) {
            loads.put(subjects.get(0).name(), load(subjects.get(0), rate, score));
            loads.putIfAbsent(
                    subjects.get(1).name(),
                    load(subjects.get(1), plan == Plan.GRID ? GRID_NEIGHBOUR_RATE : SWEEP_NEIGHBOUR_RATE, 1));
        }
        return loads;
    }

    /** The scenario's own time, or else the longest window, after which the partial matches are steady. The plain plan measures from the start. */
    Duration settling() {
        return plan == Plan.PLAIN
                ? Duration.ZERO
                : Objects.requireNonNullElseGet(
                        scenario.settle(),
                        () -> subjects().stream()
                                .flatMap(operator -> operator.patterns().stream())
                                .map(EventPattern::window)
                                .max(Comparator.naturalOrder())
                                .orElseThrow());
    }

    public String origin() {
        return "node '" + scenario.subject().name() + "' "
                + scenario.subject().cpu().phrase() + ", on " + machine;
    }
}
