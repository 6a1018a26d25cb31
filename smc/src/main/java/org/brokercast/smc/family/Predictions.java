package org.brokercast.smc.family;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.brokercast.model.Budget;
import org.brokercast.model.cost.Residuals;
import org.brokercast.model.learning.Accuracy;
import org.brokercast.model.learning.Dataset;
import org.brokercast.model.learning.Predictor;

/** A predictor's answers for some rows. */
@SuppressWarnings("ArrayRecordComponent")
public record Predictions(Dataset rows, double[] values) {
    private static final int ROWS_PER_PASS = 500;

    /** Goes over the rows in evenly spread passes, so that those done when the budget ends stand for all. */
    static Predictions of(Dataset rows, Predictor predictor, Budget budget) {
        int stride = Math.max(1, rows.size() / ROWS_PER_PASS);
        double[] values = new double[rows.size()];
        int passes = 0;
        while (passes < stride && (passes == 0 || !budget.over())) {
            int first = passes++;
            IntStream.range(0, (rows.size() - first + stride - 1) / stride)
                    .parallel()
                    .map(i -> first + i * stride)
                    .forEach(row -> values[row] = predictor.predict(rows.trail(row, predictor.steps())));
        }
        int done = passes;
        IntPredicate predicted = row -> row % stride < done;
        return new Predictions(
                rows.part(predicted),
                IntStream.range(0, rows.size())
                        .filter(predicted)
                        .mapToDouble(row -> values[row])
                        .toArray());
    }

    public Accuracy accuracy() {
        return Accuracy.of(rows, values);
    }

    Residuals residuals() {
        return Residuals.of(rows, values);
    }
}
