package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a group's clients treat their connection.
 *
 * @param inFlight the most publishes that a client leaves unacknowledged
 * @param readRate the most messages that a slow consumer takes
 * @param reconnect the first wait before a reconnect, and the longest
 * @param offlineBuffer the most messages that a client keeps while it is away
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record ConnectionHabits(
        @Nullable SessionKind session,
        @Nullable Will will,
        @Nullable Integer inFlight,
        @Nullable Rate readRate,
        @Nullable Think reconnect,
        @Nullable Integer offlineBuffer)
        implements ConnectionHabitsBuilder.With {
    public static final ConnectionHabits USUAL = new ConnectionHabits(null, null, null, null, null, null);

    public static final int MOST_IN_FLIGHT = 30_000;

    /** A client that a stage drops waits at most this long for what is under way, so that the drop itself loses nothing. */
    public static final double LAST_WORDS_MS = 1000;

    private static final int MOST_BUFFERED = 1_000_000;
    private static final Think USUAL_BACK_OFF = new Think(1000, 30_000);

    /** Whether the broker keeps a client's session while it is away. */
    public enum SessionKind {
        CLEAN,
        KEPT
    }

    /** What the broker publishes when a client's connection breaks. Topic and payload are templates. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @RecordBuilder
    public record Will(
            String topic,
            @Nullable String payload,
            @Nullable Integer qos,
            @Nullable Boolean retain,
            @Nullable Sparkplug sparkplug)
            implements ConnectionHabitsWillBuilder.With {
        public Will {
            require(
                    topic != null
                            && topic.matches("[^#]+")
                            && !String.join("", new Template(topic).texts()).contains("+"),
                    "a will needs a topic without wildcards.");
            new Template(topic).naming("a will's topic", "client", "id", "username");
            new Template(Objects.requireNonNullElse(payload, ""))
                    .allowing("a will's payload", "client", "id", "username");
            require(qos == null || (qos >= 0 && qos <= 2), "a will's qos must be 0, 1 or 2.");
            require(
                    sparkplug == null || (sparkplug == Sparkplug.DEATH && payload == null),
                    "a will of Sparkplug is 'sparkplug: death', without a payload.");
        }

        /** The same with its topic and payload filled in. */
        public Will filled(String stem, UnaryOperator<String> fill) {
            return with(
                    will -> will.topic(stem + fill.apply(topic)).payload(payload == null ? null : fill.apply(payload)));
        }

        /** Its payload, for a client that has connected so often before. */
        public byte[] bytes(int connects) {
            return sparkplug != null
                    ? sparkplug.payload(0, connects, 0, 0, metric -> 0)
                    : Objects.requireNonNullElse(payload, "offline").getBytes(StandardCharsets.UTF_8);
        }
    }

    public ConnectionHabits {
        require(
                inFlight == null || (inFlight >= 1 && inFlight <= MOST_IN_FLIGHT),
                "inFlight must lie between 1 and " + MOST_IN_FLIGHT + ".");
        require(
                reconnect == null || reconnect.minMs() >= 1,
                "reconnect needs a first wait of at least 1ms, as in 1s..30s.");
        require(
                offlineBuffer == null || (offlineBuffer >= 0 && offlineBuffer <= MOST_BUFFERED),
                "offlineBuffer must lie between 0 and " + MOST_BUFFERED + " messages.");
    }

    /** How many messages a client keeps while it is away. */
    public int buffered() {
        return Objects.requireNonNullElse(offlineBuffer, 0);
    }

    /** The longest that a client waits before it first tries to reconnect. It waits at least half as long. */
    public double firstWaitMs() {
        return waitMs(0);
    }

    /** The longest that a drop keeps a client from connecting again. */
    public double longestAbsenceMs() {
        return LAST_WORDS_MS + firstWaitMs();
    }

    /** The longest wait after so many earlier waits, each of which doubles it. */
    public double waitMs(int earlierWaits) {
        Think backOff = Objects.requireNonNullElse(reconnect, USUAL_BACK_OFF);
        return Math.min(backOff.maxMs(), Math.scalb(backOff.minMs(), earlierWaits));
    }

    /** 0 where there is no will, or it names no QoS. */
    int willQos() {
        return will == null ? 0 : Objects.requireNonNullElse(will.qos(), 0);
    }

    ConnectionHabits atMostQos(int most) {
        return will == null || willQos() <= most ? this : withWill(will.withQos(most));
    }
}
