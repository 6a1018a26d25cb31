package org.brokercast.smc.forecast;

import java.time.Duration;
import java.util.Optional;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Away;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.queue.CpuUse;
import org.brokercast.smc.queue.QueueModel;
import org.jspecify.annotations.Nullable;

/**
 * What it takes when the devices of a fleet are away for a time, and then all come back. The fixed groups stay.
 *
 * @param queuedMessages those that the broker keeps in their sessions meanwhile, with the streams that fire once
 * @param queuedBytes the memory for them; absent where the model knows nothing of memory
 * @param stormMessages those that the absence sets off: wills, births, offline buffers and answers
 * @param stormCpuSeconds for the connects, and for all these messages
 */
public record Outage(
        double seconds,
        double queuedMessages,
        @Nullable Double queuedBytes,
        double stormMessages,
        double stormCpuSeconds) {
    static Outage of(QueueModel model, Optional<MemoryCosts> memory, FleetTraffic traffic, Duration time) {
        Roster roster = traffic.roster();
        double queued = 0;
        double payloadBytes = 0;
        double storm = 0;
        double cpuMs = 0;
        for (int place = 0; place < roster.profile().groups().size(); place++) {
            if (roster.profile().grows(place)) {
                Away away = new Away(traffic, place, Units.toMs(time));
                for (MessageStream stream : roster.streams()) {
                    double kept = away.queued(stream) + away.queuedOnce(stream);
                    queued += kept;
                    // The payload of a message to many is kept once.
                    payloadBytes += kept
                            * stream.payload().meanBytes()
                            / Math.max(1, traffic.deliveries(traffic.entryOf(stream), place));
                    storm += away.sentOnReturn(stream);
                }
                cpuMs += CpuUse.returnMs(model, traffic, place, Units.toMs(time));
            }
        }
        return new Outage(
                Units.toMs(time) / 1000,
                Math.rint(queued),
                memory.isEmpty() ? null : Double.valueOf(Math.rint(memory.get().ofQueued(queued, payloadBytes))),
                Math.rint(storm),
                cpuMs / 1000);
    }
}
