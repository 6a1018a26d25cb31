package org.brokercast.cep.node;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.brokercast.cep.scenario.Topology;
import org.brokercast.model.InputException;

/**
 * Tells a node to end a configuration: to report and forget all that it holds, and to shed in this way from now on.
 *
 * @param replay the rates, by operator and type, of which it replays a window before it answers
 */
public record Cut(int number, Shedding shedding, Map<String, Map<Integer, Double>> replay) {
    private static final int BYTES = Integer.BYTES + 2 * Double.BYTES;

    /** The numbers in binary, and then a line of text for each rate. */
    public byte[] payload() {
        StringBuilder lines = new StringBuilder();
        replay.forEach((operator, rates) ->
                rates.forEach((type, rate) -> lines.append(operator + " " + type + " " + rate + "\n")));
        return ByteBuffer.allocate(BYTES + lines.length())
                .putInt(number)
                .putDouble(shedding.keep())
                .putDouble(shedding.withinMs())
                .put(lines.toString().getBytes(StandardCharsets.US_ASCII))
                .array();
    }

    static Optional<Cut> parse(ByteBuffer payload) {
        try {
            Cut cut =
                    new Cut(payload.getInt(), new Shedding(payload.getDouble(), payload.getDouble()), new HashMap<>());
            for (String line :
                    StandardCharsets.US_ASCII.decode(payload).toString().lines().toList()) {
                String[] words = line.split(" ", -1);
                Topology.checkRate(Double.valueOf(words[2]));
                cut.replay
                        .computeIfAbsent(words[0], first -> new HashMap<>())
                        .put(Integer.valueOf(words[1]), Double.valueOf(words[2]));
            }
            return Optional.of(cut);
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | NumberFormatException
                | InputException notOurs) {
            return Optional.empty();
        }
    }
}
