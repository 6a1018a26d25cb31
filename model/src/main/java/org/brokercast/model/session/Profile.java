package org.brokercast.model.session;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.Objects;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * How clients behave.
 *
 * @param topics how many topics there are; each is as likely as any other
 * @param length operations per session
 */
public record Profile(Think think, Weights weights, int topics, Payload payload, int qos, int length) {
    /** The usage profile of mqttCheck. */
    public static final Profile DEFAULT =
            new Profile(new Think(0, 500), Weights.DEFAULT, 100, new Payload(12, 64), 1, 10);

    /** The most clients in a case or a forecast. */
    public static final int MAX_CLIENTS = 100_000;

    private static final int MAX_TOPICS = 1_000_000;
    private static final int MAX_LENGTH = 10_000;

    /** About how long an operation takes near a broker's knee, which bounds the pace as think times shrink. */
    private static final double USUAL_LATENCY_MS = 3;

    public Profile {
        require(topics >= 1 && topics <= MAX_TOPICS, "topics must lie between 1 and " + MAX_TOPICS + ".");
        require(length >= 1 && length <= MAX_LENGTH, "length must lie between 1 and " + MAX_LENGTH + ".");
        require(qos >= 0 && qos <= 2, "qos must be 0, 1 or 2.");
        require(
                weights.publish() + weights.disconnect() > 0
                        || (weights.subscribe() > 0 && (weights.unsubscribe() > 0 || topics >= length - 1)),
                "these weights leave a connected client with nothing to do. Give publish or disconnect a weight.");
    }

    @JsonCreator
    static Profile withDefaults(
            @JsonProperty("think") @Nullable String think,
            @JsonProperty("weights") @Nullable Weights weights,
            @JsonProperty("topics") @Nullable Integer topics,
            @JsonProperty("payload") @Nullable Payload payload,
            @JsonProperty("qos") @Nullable Integer qos,
            @JsonProperty("length") @Nullable Integer length) {
        return new Profile(
                think == null ? DEFAULT.think : Think.parse(think),
                Objects.requireNonNullElse(weights, DEFAULT.weights),
                Objects.requireNonNullElse(topics, DEFAULT.topics),
                Objects.requireNonNullElse(payload, DEFAULT.payload),
                Objects.requireNonNullElse(qos, DEFAULT.qos),
                Objects.requireNonNullElse(length, DEFAULT.length));
    }

    /** Reads a YAML file. A key that it leaves out keeps its default. */
    public static Profile read(Path file) {
        return Documents.readYaml(file, Profile.class);
    }

    /** Refuses a number of clients outside the limits. */
    public static int checkClients(int clients) {
        require(
                clients >= 1 && clients <= MAX_CLIENTS,
                "clients must lie between 1 and " + MAX_CLIENTS + ", not " + clients + ".");
        return clients;
    }

    public Profile withThink(Think other) {
        return new Profile(other, weights, topics, payload, qos, length);
    }

    public Profile withWeights(Weights other) {
        return new Profile(think, other, topics, payload, qos, length);
    }

    public Profile withQos(int other) {
        return new Profile(think, weights, topics, payload, other, length);
    }

    /** How long a session lasts on average on a broker that answers at once. */
    public double sessionMs() {
        return length * think.meanMs();
    }

    /** About how many operations a client sends per ms, while the broker keeps up. */
    public double pace() {
        return 1 / (think.meanMs() + USUAL_LATENCY_MS);
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new InputException(message);
        }
    }
}
