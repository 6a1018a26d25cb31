package org.brokercast.model.cost;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Range;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.session.Feature;

/**
 * The content of a cost model's file.
 *
 * @param accuracy on held-out cases
 * @param refusalShare the share of operations that failed in another way than by being slow
 * @param parameters whatever the kind needs
 */
public record StoredModel(
        String format,
        int version,
        ModelKind kind,
        Learning learning,
        Origin origin,
        Accuracy accuracy,
        Doubt doubt,
        double refusalShare,
        JsonNode parameters) {
    private static final String FORMAT = "brokercast-cost-model";
    private static final int VERSION = 1;

    public StoredModel {
        learning = Objects.requireNonNullElse(learning, Learning.DEFAULT);
        Stream.of(kind, origin, accuracy, doubt, parameters).forEach(Objects::requireNonNull);
    }

    /**
     * Where a model's data came from, and what it covered.
     *
     * @param recording the name of the recording's folder
     * @param cases those that the model learned from or was chosen by
     * @param ranges of the features, over the training rows
     */
    public record Origin(String recording, Setup setup, List<Case> cases, Map<Feature, Range> ranges) {
        public Origin {
            Objects.requireNonNull(setup);
            cases = List.copyOf(cases);
            require(!cases.isEmpty(), "the model names no case that it learned from.");
        }
    }

    public StoredModel withDoubt(Doubt other) {
        return new StoredModel(format, version, kind, learning, origin, accuracy, other, refusalShare, parameters);
    }

    public static StoredModel of(
            ModelKind kind,
            Learning learning,
            Origin origin,
            Accuracy accuracy,
            Doubt doubt,
            double refusalShare,
            Object parameters) {
        return new StoredModel(
                FORMAT, VERSION, kind, learning, origin, accuracy, doubt, refusalShare, Documents.toTree(parameters));
    }

    public static StoredModel read(Path file) {
        if (Files.isDirectory(file)) {
            throw new InputException(
                    file + " is a folder, not a cost model. Make one with 'train', and name its file.");
        }
        return Documents.readVersioned(file, FORMAT, VERSION, StoredModel.class);
    }

    public StoredModel with(Doubt other) {
        return new StoredModel(format, version, kind, learning, origin, accuracy, other, refusalShare, parameters);
    }
}
