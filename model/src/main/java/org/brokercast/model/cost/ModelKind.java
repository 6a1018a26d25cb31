package org.brokercast.model.cost;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.brokercast.model.InputException;

/** The kinds of cost model. */
public enum ModelKind {
    /** Workers under a CPU quota, fitted by simulation. */
    QUEUE,
    /** mqttCheck's multiple linear regression. */
    LINEAR,
    /** The plain regression on every input. */
    LINEAR_RAW,
    /** The thesis's feed-forward network. */
    MLP,
    /** The same, on a client's last operations side by side. */
    MLP_SEQUENCE,
    /** Stacked gated recurrent units, on a client's last operations. */
    GRU;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static ModelKind parse(String text) {
        return Arrays.stream(values())
                .filter(kind -> kind.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "'" + text + "' is not a kind of model. Use one of " + List.of(values()) + "."));
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean neural() {
        return this == MLP || sequential();
    }

    /** Whether it looks at a client's earlier operations. Its answers cannot be cached, so it is slow to simulate. */
    public boolean sequential() {
        return this == MLP_SEQUENCE || this == GRU;
    }
}
