package org.brokercast.model.session;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** One client's walk through the EFSM. */
public record Session(List<Step> steps) {
    /** Each step takes a draw for its operation, topic, payload size and think time. */
    public static final int DRAWS_PER_STEP = 4;

    public Session {
        steps = List.copyOf(steps);
    }

    /** Walks the EFSM on from its present state, by uniform draws from [0, 1). */
    public static Session walk(Efsm efsm, DoubleSupplier draws) {
        Group group = efsm.group();
        List<Step> steps = new ArrayList<>(group.length());
        for (int i = 0; i < group.length(); i++) {
            Operation operation = efsm.pickOperation(draws.getAsDouble());
            int topic = efsm.pickTopic(operation, draws.getAsDouble());
            int bytes = group.payload().pickBytes(draws.getAsDouble());
            double thinkMs = efsm.pickPauseMs(draws.getAsDouble());
            steps.add(new Step(operation, topic, operation == Operation.PUBLISH ? bytes : 0, thinkMs));
            efsm.apply(operation, topic);
        }
        return new Session(steps);
    }
}
