package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.Units;

/** Words what is doubtful about a capture. */
record Doubts(Capture capture, Window window, List<SeenStream> streams, List<Kind> kinds) {
    /**
     * The warnings.
     *
     * @param merged how many streams did not fit into the profile
     * @param crowded whether there are more ids than a load has clients
     */
    List<String> of(boolean flagsKept, int merged, boolean crowded) {
        List<String> doubts = new ArrayList<>(capture.warnings);
        ofFlags(doubts, flagsKept);
        ofTimes(doubts);
        if (kinds.isEmpty()) {
            doubts.add(
                    "No level of the topics names a device, so one client sends everything. Raise its count, and lower its rates to match.");
        } else if (kinds.stream().anyMatch(Doubts::seenOnce)) {
            doubts.add(
                    "Most devices of a group were heard only once, so there are probably more of them, each sending less often. Capture for longer.");
        }
        if (merged > 0) {
            doubts.add("The " + merged
                    + " smallest streams did not fit into a profile. Their live messages go to the topic 'other'.");
        }
        if (crowded) {
            doubts.add(
                    "The capture has more ids than a load can have clients, so fewer clients send the same traffic.");
        }
        return doubts;
    }

    private static boolean seenOnce(Kind kind) {
        long devices = kind.devices.size();
        return devices >= 10
                && kind.shapes.stream().allMatch(shape -> shape.stored.count == 0 && shape.messages() < 1.5 * devices);
    }

    private void ofFlags(List<String> doubts, boolean flagsKept) {
        int highest = streams.stream().mapToInt(SeenStream::qos).max().orElse(0);
        if (capture.grantedQos < 0 && highest == 0) {
            doubts.add(
                    "All messages came at QoS 0, which is all that mosquitto_sub shows without -q 2. If the devices use more, capture again with it.");
        } else if (capture.grantedQos == highest && highest < 2) {
            doubts.add("The broker granted the subscription QoS " + highest + ", so a higher QoS could not be seen.");
        }
        if (!flagsKept && streams.stream().anyMatch(seen -> seen.retain() && seen.timing() instanceof Timing.Steady)) {
            doubts.add(
                    "Live messages came without retain flags, so a stream is taken to be retained where its topics held a retained message.");
        }
    }

    private void ofTimes(List<String> doubts) {
        Timeline timeline = capture.timeline;
        if (timeline.jumpsBack > 0) {
            doubts.add("The times of the capture jump back. What follows a jump was taken to come right after it.");
        }
        if (window.coarse() && window.seconds() < 60) {
            doubts.add("The times are whole seconds, so the rates may be off by " + Units.brief(100 / window.seconds())
                    + " %. Capture for longer.");
        }
        boolean inside =
                timeline.silenceEnd - timeline.silence >= window.steadyFrom() && timeline.silenceEnd <= window.end();
        if (inside && timeline.silence > Math.max(0.1 * window.seconds(), 5 * timeline.secondSilence)) {
            doubts.add("Nothing came for " + Units.brief(timeline.silence)
                    + " s, which lowers the rates. If the subscriber was away, keep only one part of the capture.");
        }
    }
}
