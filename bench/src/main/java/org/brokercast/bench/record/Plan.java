package org.brokercast.bench.record;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.session.Profile;

/** Chooses the cases of a recording. */
public interface Plan {
    /** One steady case for each number of clients. */
    static Plan fixed(List<Integer> clients, Duration budget) {
        clients.forEach(Profile::checkClients);
        return new FixedPlan(List.copyOf(clients), budget);
    }

    /** The thesis's 100 cases, or as many of them as fit into a budget. */
    static Plan thesis(Duration budget) {
        return new ThesisPlan(budget);
    }

    /** Finds the broker's knee, and varies clients, think time and operation mix on both sides of it. */
    static Plan explore(Duration budget) {
        return new ExplorePlan(budget);
    }

    /** Cases for training, selection and the final test, interleaved in time. */
    static Plan validation(Duration budget) {
        return new ValidationPlan(budget);
    }

    String name();

    /** About how long the whole recording may take. */
    Duration budget();

    void run(Recorder recorder);
}
