package org.brokercast.bench.record;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/** Chooses the cases of a recording. */
public interface Plan {
    /** The plan that a user names, or one case for each number of clients. Without either, {@code explore}. */
    static Plan chosen(@Nullable String name, @Nullable List<Integer> clients, @Nullable Duration budget) {
        if (clients != null && (name != null || clients.isEmpty())) {
            throw new InputException("Give either a plan or some numbers of clients, not both.");
        }
        if (clients != null) {
            return fixed(clients, Objects.requireNonNullElse(budget, Duration.ofSeconds(30L * clients.size())));
        }
        return switch (Objects.requireNonNullElse(name, "explore").toLowerCase(Locale.ROOT)) {
            case "explore" -> budget == null ? exploreAsNeeded(Defaults.EXPLORE_BUDGET) : explore(budget);
            case "thesis" -> thesis(Objects.requireNonNullElse(budget, Defaults.THESIS_PLAN_BUDGET));
            default -> throw new InputException("'" + name + "' is not a plan. Use thesis or explore.");
        };
    }

    /** One steady case for each number of clients. */
    static Plan fixed(List<Integer> clients, Duration budget) {
        clients.forEach(Profile::checkClients);
        return new FixedPlan(List.copyOf(clients), budget);
    }

    /** The thesis's 100 cases, or as many of them as fit into a budget. */
    static Plan thesis(Duration budget) {
        return new ThesisPlan(ThesisPlan.CASES, budget);
    }

    /** So many times the thesis's number of cases, however long they take. There are at least two, so that one can be held out. */
    static Plan thesis(double scale) {
        return new ThesisPlan((int) Math.max(2, Math.round(scale * ThesisPlan.CASES)), Duration.ofDays(30));
    }

    /** Finds the broker's knee, and varies clients, think time and operation mix on both sides of it. */
    static Plan explore(Duration budget) {
        return new ExplorePlan(budget, budget);
    }

    /** The same, which takes up to three times as long for a broker that carries few operations. */
    static Plan exploreAsNeeded(Duration usual) {
        return new ExplorePlan(usual, usual.multipliedBy(3));
    }

    /** Cases for training, selection and the final test, interleaved in time. */
    static Plan validation(Duration budget) {
        return new ValidationPlan(budget);
    }

    String name();

    /** About how long the whole recording may take. */
    Duration budget();

    /** About how long it will take. A case cannot be shorter than the profile's sessions allow. */
    default Duration expectedTime(Profile profile) {
        return Collections.max(List.of(budget(), Units.ofMs(leastCases() * Loads.leastCaseMs(profile))));
    }

    /** How many cases it runs, however short its budget is. */
    default int leastCases() {
        return 1;
    }

    void run(Recorder recorder);
}
