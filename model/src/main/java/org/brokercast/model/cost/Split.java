package org.brokercast.model.cost;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.recording.Role;
import org.brokercast.model.session.Phase;

/**
 * A recording's operations, parted into those to learn from and those of held-out cases. Neighbouring operations share
 * a stall, so holding out single rows would flatter a model. Cases for the final test are in neither part.
 *
 * @param heldOutCases their ids; empty where the only case was parted by time
 * @param refusalShare the typical case's share of operations that failed in another way than by being slow
 */
public record Split(Dataset training, Dataset heldOut, Set<Integer> heldOutCases, double refusalShare) {
    private static final int LEAST_ROWS = 20;
    private static final int HOLD_OUT_EVERY = 4;

    /** Whether a model may learn from a case, or be chosen by it. */
    public static boolean usable(Case candidate) {
        return candidate.role() == Role.TRAIN || candidate.role() == Role.SELECT;
    }

    public static Split of(Recording recording, Progress progress) {
        List<Case> cases = recording.manifest().cases();
        Set<Integer> held = heldOutCases(cases);
        Dataset training = new Dataset();
        Dataset heldOut = new Dataset();
        long[] measured = new long[cases.size()];
        long[] refused = new long[cases.size()];
        recording.forEachRow(row -> {
            int id = row.place().caseId();
            if (row.place().phase() == Phase.MEASURE) {
                measured[id]++;
                refused[id] += row.outcome().refused() ? 1 : 0;
            }
            if (usable(cases.get(id)) && !row.outcome().refused()) {
                (held.contains(id) ? heldOut : training)
                        .add(row.operation(), row.features(), row.outcome().serviceMs());
            }
        });
        // The median, so that the refusals of one overloaded or dying broker are not charged to every load.
        double[] shares = cases.stream()
                .filter(c -> usable(c) && c.result() != null && measured[c.id()] > 0)
                .mapToDouble(c -> (double) refused[c.id()] / measured[c.id()])
                .toArray();
        double refusalShare = shares.length == 0 ? 0 : StatUtils.percentile(shares, 50);
        Split split =
                held.isEmpty() ? byTime(training, refusalShare) : new Split(training, heldOut, held, refusalShare);
        if (split.training.size() < LEAST_ROWS || split.heldOut.size() < 2) {
            throw new InputException(
                    recording.folder() + " has too few successful operations to train on. Record for longer.");
        }
        if (held.isEmpty()) {
            progress.warn(
                    "The recording has one whole case or none, so its last quarter is held out, which flatters the model. "
                            + "Record with --plan explore.");
        }
        return split;
    }

    private static Set<Integer> heldOutCases(List<Case> cases) {
        List<Case> whole =
                cases.stream().filter(c -> usable(c) && c.result() != null).toList();
        Set<Integer> held = whole.stream()
                .filter(c -> c.role() == Role.SELECT)
                .map(Case::id)
                .collect(Collectors.toCollection(TreeSet::new));
        if (held.isEmpty()) {
            for (int i = 1; i < whole.size(); i += HOLD_OUT_EVERY) {
                held.add(whole.get(i).id());
            }
        }
        return held;
    }

    private static Split byTime(Dataset all, double refusalShare) {
        Dataset early = new Dataset();
        Dataset late = new Dataset();
        for (int row = 0; row < all.size(); row++) {
            (row < all.size() - all.size() / HOLD_OUT_EVERY ? early : late)
                    .add(all.operation(row), all.features(row), all.latencyMs(row));
        }
        return new Split(early, late, Set.of(), refusalShare);
    }
}
