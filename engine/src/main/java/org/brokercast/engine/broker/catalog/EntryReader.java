package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.ConstructorUtils;

/**
 * Reads the flat keys of a {@link BrokerEntry} into its parts. Jackson could do that by itself, but would then drop a misspelt key
 * in silence.
 */
final class EntryReader extends JsonDeserializer<BrokerEntry> {
    private static final Map<String, RecordComponent> KEYS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        keysOf(BrokerEntry.class).forEach(key -> KEYS.put(key.getName(), key));
    }

    private static Stream<RecordComponent> keysOf(Class<?> type) {
        return Stream.of(type.getRecordComponents())
                .flatMap(part -> part.getType().isRecord() ? keysOf(part.getType()) : Stream.of(part));
    }

    @Override
    public Collection<Object> getKnownPropertyNames() {
        return List.copyOf(KEYS.keySet());
    }

    @Override
    public BrokerEntry deserialize(JsonParser in, DeserializationContext context) throws IOException {
        if (in.hasToken(JsonToken.VALUE_STRING)) {
            return BrokerEntry.of(in.getText());
        }
        if (!in.isExpectedStartObjectToken()) {
            return (BrokerEntry) context.handleUnexpectedToken(BrokerEntry.class, in);
        }
        Map<String, Object> values = new HashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            RecordComponent key = KEYS.get(name);
            boolean given = in.nextToken() != JsonToken.VALUE_NULL;
            if (key == null) {
                context.handleUnknownProperty(in, this, BrokerEntry.class, name);
            } else if (given) {
                try {
                    values.put(key.getName(), context.readValue(in, context.constructType(key.getGenericType())));
                } catch (JsonMappingException e) {
                    throw JsonMappingException.wrapWithPath(e, BrokerEntry.class, name);
                }
            }
        }
        return make(BrokerEntry.class, values);
    }

    private static <T> T make(Class<T> type, Map<String, Object> values) {
        Object[] parts = Stream.of(type.getRecordComponents())
                .map(part -> part.getType().isRecord() ? make(part.getType(), values) : values.get(part.getName()))
                .toArray();
        try {
            return ConstructorUtils.invokeConstructor(type, parts);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
