package org.brokercast.smc.family;

import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Split;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.files.Recording;

/**
 * What a cost model learns from: single operations in {@code split}, or whole {@code cases}, held-out ones among them.
 */
public record TrainingData(Recording recording, Learning learning, Split split, List<Observation> cases, long seed) {
    /** The cases that are not for the final test, whether or not they ran to their end. */
    public Stream<Case> usableCases() {
        return recording.manifest().cases().stream().filter(Split::usable);
    }

    public boolean heldOut(Case candidate) {
        return split.heldOutCases().contains(candidate.id());
    }
}
