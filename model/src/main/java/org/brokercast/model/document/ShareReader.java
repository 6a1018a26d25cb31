package org.brokercast.model.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import org.brokercast.model.Units;

/** Reads a share from a file, as {@link Units#parseShare} does. */
public final class ShareReader extends JsonDeserializer<Double> {
    @Override
    public Double deserialize(JsonParser in, DeserializationContext context) throws IOException {
        return Units.parseShare(in.getText());
    }
}
