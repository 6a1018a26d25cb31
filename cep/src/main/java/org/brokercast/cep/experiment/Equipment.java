package org.brokercast.cep.experiment;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * What an experiment ran on, in enough detail to tell that it has changed. It holds no secret.
 *
 * @param fingerprint of the broker's program or image, and of its whole configuration
 * @param configuration the text of the broker's files
 * @param model a digest of the model by which nodes shed, if any does
 */
public record Equipment(
        BrokerEntry entry,
        String fingerprint,
        Map<String, String> configuration,
        @Nullable String model) {
    public Equipment {
        Objects.requireNonNull(entry);
        Objects.requireNonNull(fingerprint);
        configuration = new TreeMap<>(configuration);
    }

    /** May fetch the broker's image. */
    public static Equipment of(BrokerEntry.Resolved broker, @Nullable NodeModel model, Progress progress) {
        return new Equipment(
                broker.entry().shownAs(broker.spec().name()),
                broker.fingerprint(progress),
                broker.spec().configuration(),
                model == null
                        ? null
                        : DigestUtils.sha256Hex(Documents.toTree(model).toString()));
    }

    /** All that bears on the broker's speed. The paths of its files and its logins do not. */
    String brokerFingerprint() {
        return Arrays.asList(
                        fingerprint,
                        entry.url(),
                        entry.launch().memory(),
                        entry.launch().network(),
                        Boolean.TRUE.equals(entry.launch().defaults()))
                .toString();
    }
}
