package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.stream.Stream;
import org.brokercast.model.InputException;

/** The brokers that Wurm's thesis measured. An entry that names one has the published figures shown beside it. */
public enum ThesisBroker {
    EMQ,
    MOSQUITTO,
    VERNEMQ;

    @JsonCreator
    static ThesisBroker parse(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(broker -> word.equals(broker.toString()) || word.equals(broker.today()))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "'" + text + "' is none of the thesis's brokers. Write emq, mosquitto or vernemq."));
    }

    /** Its name among the known brokers. */
    public String today() {
        return this == EMQ ? "emqx" : toString();
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
