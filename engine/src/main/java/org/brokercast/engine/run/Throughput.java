package org.brokercast.engine.run;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;

/** Counts what the clients send while a case measures. */
final class Throughput {
    private final Roster roster;
    private final long[] timedByGroup;
    private long operations;
    private boolean measuring;
    private double fromMs;
    private double untilMs;

    Throughput(Roster roster) {
        this.roster = roster;
        this.timedByGroup = new long[roster.profile().groups().size()];
    }

    /** Called at every heartbeat. */
    void tick(double nowMs, boolean nowMeasuring) {
        fromMs = nowMeasuring && !measuring ? nowMs : fromMs;
        untilMs = nowMeasuring || measuring ? nowMs : untilMs;
        measuring = nowMeasuring;
    }

    /** An operation is sent, which is {@code timed} if it keeps to a fixed rate. */
    void sent(int client, boolean timed) {
        if (measuring) {
            operations++;
            timedByGroup[roster.place(client)] += timed ? 1 : 0;
        }
    }

    Traffic traffic(Messages messages) {
        double seconds = (untilMs - fromMs) / 1000;
        List<Traffic.Achieved> rates = new ArrayList<>();
        for (int i = 0; i < timedByGroup.length && seconds > 0; i++) {
            Group group = roster.profile().groups().get(i);
            if (group.rate() != null) {
                rates.add(new Traffic.Achieved(
                        group.name(), roster.size(i) * group.rate().perSecond(), (double) timedByGroup[i] / seconds));
            }
        }
        return new Traffic(seconds > 0 ? (double) operations / seconds : 0, rates, messages);
    }
}
