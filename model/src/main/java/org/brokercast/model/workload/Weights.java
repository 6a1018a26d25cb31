package org.brokercast.model.workload;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.brokercast.model.InputException;
import org.brokercast.model.session.Operation;
import org.jspecify.annotations.Nullable;

/** How often each operation is chosen among those that the EFSM allows. */
public record Weights(double connect, double subscribe, double publish, double unsubscribe, double disconnect) {
    public static final Weights DEFAULT = new Weights(1, 3, 4, 2, 1);
    public static final Weights EQUAL = new Weights(1, 1, 1, 1, 1);

    public static final Weights PUBLISHING = new Weights(1, 0, 1, 0, 0);
    public static final Weights IDLE = new Weights(1, 0, 0, 0, 0);
    private static final double MOST = 1e9;

    public Weights {
        if (!DoubleStream.of(connect, subscribe, publish, unsubscribe, disconnect)
                .allMatch(w -> w >= 0 && w <= MOST)) {
            throw new InputException("weights must be numbers from 0 to 1000000000.");
        }
    }

    /** An operation that is left out is never chosen. Connecting is no choice, so it needs no weight. */
    @JsonCreator
    static Weights written(
            @JsonProperty("connect") @Nullable Double connect,
            @JsonProperty("subscribe") @Nullable Double subscribe,
            @JsonProperty("publish") @Nullable Double publish,
            @JsonProperty("unsubscribe") @Nullable Double unsubscribe,
            @JsonProperty("disconnect") @Nullable Double disconnect) {
        return new Weights(
                Objects.requireNonNullElse(connect, DEFAULT.connect),
                Objects.requireNonNullElse(subscribe, 0.0),
                Objects.requireNonNullElse(publish, 0.0),
                Objects.requireNonNullElse(unsubscribe, 0.0),
                Objects.requireNonNullElse(disconnect, 0.0));
    }

    public double of(Operation operation) {
        return switch (operation) {
            case CONNECT -> connect;
            case SUBSCRIBE -> subscribe;
            case PUBLISH -> publish;
            case UNSUBSCRIBE -> unsubscribe;
            case DISCONNECT -> disconnect;
        };
    }

    /** An operation's share of a connected client's choices. Connect has none: it is never a choice. */
    public double share(Operation operation) {
        return operation == Operation.CONNECT || of(operation) == 0
                ? 0
                : of(operation) / (subscribe + publish + unsubscribe + disconnect);
    }

    /** Another mix: the weights of subscribe, publish, unsubscribe and disconnect, each times its factor. */
    public Weights times(double subscribing, double publishing, double unsubscribing, double disconnecting) {
        return new Weights(
                connect,
                scaled(subscribe, subscribing),
                scaled(publish, publishing),
                scaled(unsubscribe, unsubscribing),
                scaled(disconnect, disconnecting));
    }

    private static double scaled(double weight, double factor) {
        return Math.min(
                MOST,
                BigDecimal.valueOf(weight * factor).round(new MathContext(3)).doubleValue());
    }
}
