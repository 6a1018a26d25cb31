package org.brokercast.smc.train;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Profile;

/** The two real runs of one test case. */
record TestPair(Observation first, Observation second) {
    /** The test cases that were recorded twice. Each second run comes half a recording after its first. */
    static List<TestPair> of(List<Observation> observations) {
        Map<List<Object>, Observation> single = new HashMap<>();
        List<TestPair> pairs = new ArrayList<>();
        for (Observation seen : observations) {
            if (seen.of().role() == Role.TEST) {
                List<Object> setting = List.of(seen.of().clients(), seen.of().profile());
                Observation earlier = single.remove(setting);
                if (earlier == null) {
                    single.put(setting, seen);
                } else {
                    pairs.add(new TestPair(earlier, seen));
                }
            }
        }
        return pairs;
    }

    int clients() {
        return first.of().clients();
    }

    Profile profile() {
        return first.of().profile();
    }

    /** The mean of the two runs. */
    double shareWithin(double withinMs) {
        return (first.score().shareWithin(withinMs) + second.score().shareWithin(withinMs)) / 2;
    }

    /** A percentile of both runs' operations together, the disconnects left out. */
    double percentileMs(double percentile) {
        Latencies both = new Latencies();
        both.addAll(first.score().latencies());
        both.addAll(second.score().latencies());
        return both.answered().percentileMs(percentile);
    }
}
