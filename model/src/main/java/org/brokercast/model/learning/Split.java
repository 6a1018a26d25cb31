package org.brokercast.model.learning;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Percentiles;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;

/**
 * A recording's operations, parted into those to learn from and those of held-out cases. Neighbouring operations share
 * a stall, so holding out single rows would flatter a model. Cases for the final test are in neither part.
 *
 * @param heldOutCases their ids; empty where the only case was parted by time, and where rows were drawn by lot
 * @param refusalShare the typical case's share of operations that failed in another way than by being slow
 */
public record Split(Dataset training, Dataset heldOut, Set<Integer> heldOutCases, double refusalShare) {
    private static final int LEAST_ROWS = 20;
    private static final int HOLD_OUT_EVERY = 4;
    private static final int THESIS_HOLDS_OUT_EVERY = 5;
    private static final double KEPT_PERCENT = 95;

    /** Whether a model may learn from a case, or be chosen by it. */
    public static boolean usable(Case candidate) {
        return candidate.role() == Role.TRAIN || candidate.role() == Role.SELECT;
    }

    /** The thesis's way holds out a fifth of the rows, by lot. */
    public static Split of(Recording recording, Learning learning, long seed, Progress progress) {
        List<Case> cases = recording.manifest().cases();
        Set<Integer> held = learning.asThesis() ? Set.of() : heldOutCases(cases);
        Dataset.Builder rows = new Dataset.Builder(learning.inputs());
        BitSet ofHeldCases = new BitSet();
        long[] measured = new long[cases.size()];
        long[] refused = new long[cases.size()];
        recording.forEachCost(learning.target(), (row, cost) -> {
            int id = row.place().caseId();
            if (row.place().phase() == Phase.MEASURE) {
                measured[id]++;
                refused[id] += row.outcome().refused() ? 1 : 0;
            }
            if (usable(cases.get(id)) && learning.learnsFrom(row)) {
                long client = (long) id << Integer.SIZE | row.place().client();
                long rank = row.place().globalId();
                ofHeldCases.set(
                        rows.add(row.operation(), learning.features(row), cost, client, rank), held.contains(id));
            }
        });
        // The median is taken, so that the refusals of one overloaded or dying broker are not charged to every load.
        double[] shares = cases.stream()
                .filter(c -> usable(c) && c.result() != null && measured[c.id()] > 0)
                .mapToDouble(c -> (double) refused[c.id()] / measured[c.id()])
                .toArray();
        double refusalShare = shares.length == 0 ? 0 : Percentiles.estimate(shares, 50);
        Dataset all = rows.build();
        IntPredicate isHeld = learning.asThesis()
                ? byLot(all.size(), seed)::get
                : held.isEmpty()
                        ? row -> row >= all.size() - all.size() / HOLD_OUT_EVERY
                        : row -> ofHeldCases.get(all.id(row));
        Split split = new Split(all.part(isHeld.negate()), all.part(isHeld), held, refusalShare);
        if (split.training.size() < LEAST_ROWS || split.heldOut.size() < 2) {
            throw new InputException(
                    recording.folder() + " has too few successful operations to train on. Record for longer.");
        }
        if (held.isEmpty() && !learning.asThesis()) {
            progress.warn(
                    "The recording has one whole case or none, so its last quarter is held out, which flatters the model. "
                            + "Record with " + Setting.PLAN.at("explore") + ".");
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

    private static BitSet byLot(int size, long seed) {
        BitSet drawn = new BitSet();
        new SplittableRandom(seed)
                .ints(0, Math.max(1, size))
                .distinct()
                .limit(size / THESIS_HOLDS_OUT_EVERY)
                .forEach(drawn::set);
        return drawn;
    }

    /** Without the slowest 5 % of each operation, in both parts, as mqttCheck's regression has it. */
    public Split trimmed() {
        double[] limits = Operation.ALL.stream()
                .map(operation -> Stream.of(training, heldOut)
                        .flatMapToDouble(part -> part.part(row -> part.operation(row) == operation)
                                .costs()))
                .mapToDouble(costs -> Percentiles.describe(costs.toArray(), KEPT_PERCENT))
                .toArray();
        UnaryOperator<Dataset> trim = part ->
                part.part(row -> part.cost(row) <= limits[part.operation(row).ordinal()]);
        return new Split(trim.apply(training), trim.apply(heldOut), heldOutCases, refusalShare);
    }
}
