package org.brokercast.model.recording;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;

/**
 * One line of {@code operations.csv}.
 *
 * @param place where the operation stands in the recording
 * @param connectedBefore the EFSM's state before it
 * @param startMs when it was sent or, at a fixed rate, due; since the recording began
 * @param features what was known when it was sent
 * @param outcome how it ended
 */
public record Row(
        Place place, Operation operation, boolean connectedBefore, double startMs, Features features, Outcome outcome) {

    /**
     * Where an operation stands. All numbers count from 0.
     *
     * @param globalId its rank among all operations, by start
     * @param idForClient its rank among the client's operations in the case
     */
    public record Place(int caseId, int client, int session, int step, Phase phase, long globalId, long idForClient) {}

    /** Whether an operation succeeded, or how it failed. */
    public enum Ending {
        SUCCEEDED,
        /** It missed its deadline, so its duration is a latency too. */
        TIMED_OUT,
        /** It failed in another way than by being slow. */
        REFUSED
    }

    /**
     * How an operation ended.
     *
     * @param message why it failed, or what was unusual about its success
     * @param receivers subscribers that had received a publish by its end
     * @param lagMs how much of the duration the recorder itself was behind
     * @param delayMs how much of it passed before the operation was sent, at a fixed rate
     * @param censored whether a subscriber left before the publish had reached it, so that the duration is a lower bound
     * @param acknowledgedMs how much of the duration passed before the broker's answer; 0 where that is not known
     * @param estimateMs the duration or, of a censored publish, its estimate, which is
     *     infinite where nothing tells how much longer it would have taken
     */
    @RecordBuilder
    public record Outcome(
            double durationMs,
            Ending ending,
            String message,
            int endActiveRequests,
            int receivers,
            double lagMs,
            double delayMs,
            boolean censored,
            double acknowledgedMs,
            double estimateMs)
            implements RowOutcomeBuilder.With {

        /** The latency that statistics use: the estimate where there is one, and else the duration. */
        public double latencyMs() {
            return Double.isFinite(estimateMs) ? estimateMs : durationMs;
        }

        /** The latency from when it was really sent. */
        public double serviceMs() {
            return Math.max(0, latencyMs() - delayMs);
        }

        public boolean success() {
            return ending == Ending.SUCCEEDED;
        }

        public boolean refused() {
            return ending == Ending.REFUSED;
        }
    }

    public Row with(Outcome other) {
        return new Row(place, operation, connectedBefore, startMs, features, other);
    }

    /** The EFSM's state after the operation. A client closes its connection after a failure. */
    public boolean connectedAfter() {
        return outcome.success() && operation != Operation.DISCONNECT;
    }
}
