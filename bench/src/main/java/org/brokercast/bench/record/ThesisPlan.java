package org.brokercast.bench.record;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;

/** mqttCheck's plan: in each case 3 to 100 clients start together, and run one session of 50 operations at full speed. */
record ThesisPlan(int cases, @Override Duration budget) implements Plan {
    static final int CASES = 100;
    private static final int LEAST_CLIENTS = 3;
    private static final int MOST_CLIENTS = 100;
    private static final int LENGTH = 50;
    /** It depends on the broker and its cap, from a fraction of a second to minutes. This is Mosquitto's at 5 %. */
    private static final Duration USUAL_CASE = Duration.ofMillis(2400);

    @Override
    public String name() {
        return "thesis";
    }

    @Override
    public Duration expectedTime(Profile profile) {
        return Collections.min(List.of(budget, USUAL_CASE.multipliedBy(cases)));
    }

    @Override
    public void run(Recorder recorder) {
        Group usage = recorder.settings().profile().main();
        Profile profile =
                new Profile(new Think(0, 0), Weights.EQUAL, usage.topics(), usage.payload(), usage.qos(), LENGTH);
        SplittableRandom random = new SplittableRandom(recorder.settings().seed());
        for (int i = 0; i < cases; i++) {
            if (i > 0 && recorder.budget().expired()) {
                recorder.note("The time allowed " + i + " of the " + cases + " cases.");
                return;
            }
            Duration perCase =
                    i == 0 ? USUAL_CASE : budget.minus(recorder.budget().left()).dividedBy(i);
            recorder.expectEndIn(perCase.multipliedBy(cases - i));
            recorder.run(Role.TRAIN, random.nextInt(LEAST_CLIENTS, MOST_CLIENTS + 1), profile, 0);
        }
    }
}
