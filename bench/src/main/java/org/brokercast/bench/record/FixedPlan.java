package org.brokercast.bench.record;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Profile;

/** One steady case for each number of clients, which share the budget equally. */
record FixedPlan(List<Integer> clients, @Override Duration budget) implements Plan {
    @Override
    public String name() {
        return "clients";
    }

    @Override
    public int leastCases() {
        return clients.size();
    }

    @Override
    public void run(Recorder recorder) {
        Profile profile = recorder.settings().profile();

        for (int i = 0; i < clients.size(); i++) {
            double shareMs = Units.toMs(recorder.budget().left()) / (clients.size() - i);
            recorder.run(Role.TRAIN, clients.get(i), profile, Loads.measureMs(profile, shareMs));
        }
    }
}
