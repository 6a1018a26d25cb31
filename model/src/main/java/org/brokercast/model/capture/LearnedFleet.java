package org.brokercast.model.capture;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Rate;
import org.brokercast.model.workload.Rhythm;
import org.jspecify.annotations.Nullable;

/**
 * The fleet that a capture shows. Nothing in it names a real device.
 *
 * @param messages those of the capture, with the retained ones at its start
 * @param seconds the time over which the rates were taken
 * @param warnings what is doubtful about this capture
 */
public record LearnedFleet(
        long messages, long retainedAtStart, double seconds, List<Clients> groups, List<String> warnings) {
    /** What no capture shows. */
    public static final List<String> UNSEEN = List.of(
            "Who subscribes. One back end takes all that the devices send, at the highest QoS seen.",
            "Who sends. Each id is taken for one client, and words such as cmd and set for commands to it.",
            "Connects, sessions, keep-alives, wills, logins and TLS.",
            "Silent devices that left no retained message, and peaks outside the capture.");

    /** What a group is for. */
    public enum Job {
        DEVICES,
        /** It sends the commands, and what names no device. */
        SERVICES,
        BACKEND
    }

    /** A group of the profile, whose {@code qos} is that of its filters. */
    public record Clients(String name, Job job, int count, int qos, List<String> filters, List<Sent> streams) {}

    /**
     * A stream of the profile. Without {@code rate} and {@code atSeconds}, it is sent on a connect.
     *
     * @param share of the clients that send it, or that it goes to
     * @param perSecond of all clients together
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Sent(
            String name,
            String topic,
            @Nullable Rate rate,
            @Nullable Rhythm arrivals,
            @Nullable Long atSeconds,
            double share,
            Payload payload,
            int qos,
            boolean retain,
            long messages,
            double perSecond,
            double meanBytes,
            List<String> remarks) {}

    public long devices() {
        return groups.stream()
                .filter(group -> group.job == Job.DEVICES)
                .mapToLong(Clients::count)
                .sum();
    }

    public List<Sent> streams() {
        return groups.stream().flatMap(group -> group.streams.stream()).toList();
    }

    public double perSecond() {
        return streams().stream().mapToDouble(Sent::perSecond).sum();
    }

    /** The text of its profile. */
    public String yaml() {
        return ProfileYaml.of(this);
    }
}
