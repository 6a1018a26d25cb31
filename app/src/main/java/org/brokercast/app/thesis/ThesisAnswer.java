package org.brokercast.app.thesis;

import java.util.Comparator;
import java.util.Optional;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.learning.Accuracy;

/** The score of the thesis's main model, on the best of the datasets that the thesis has a score for, or else of all. */
record ThesisAnswer(Reproduction results) {
    private static final ModelVariant MAIN = ModelVariant.of(ModelKind.MLP);

    PlainAnswer answer() {
        String made = "The thesis's tables were made again from "
                + Units.counted(results.datasets().size(), "dataset") + ".";
        return results.datasets().stream()
                .filter(study -> study.fit(MAIN).isPresent())
                .max(Comparator.comparing((Study study) -> published(study).isPresent())
                        .thenComparingDouble(ThesisAnswer::score))
                .map(best -> new PlainAnswer(
                        made + " On " + results.name(best)
                                + ", the thesis's main model (mlp) predicts the latency of single operations with a score (R²) of "
                                + Table.fixed(score(best), 2)
                                + ", where 1 is perfect and 0 is no better than always guessing the average.",
                        besideTheThesis(best) + whatLimitsIt(best),
                        ""))
                .orElse(new PlainAnswer(
                        made, "Its networks are not trained yet. Run the campaign again with the same --out.", ""));
    }

    private static double score(Study study) {
        return study.fit(MAIN).orElseThrow().accuracy().r2();
    }

    private Optional<Double> published(Study study) {
        return results.published(study)
                .map(figures -> figures.models().get(MAIN.model()))
                .map(Accuracy::r2);
    }

    private String besideTheThesis(Study study) {
        return published(study)
                .map(r2 -> "The thesis reached " + Table.fixed(r2, 2)
                        + " on its version of that broker under that cap, on another machine.")
                .orElse(
                        "The thesis has no score for that broker and cap. Its headline of 0.92 is for EMQ 2.3.5 at 1 %.");
    }

    /** The ceiling is an estimate, so it is worded as one, and a score may pass it. */
    private static String whatLimitsIt(Study study) {
        return Optional.ofNullable(study.fit(MAIN).orElseThrow().ceiling())
                .map(
                        ceiling ->
                                " Operations that look alike to this model still differ, so we estimate that no training could take it much above "
                                        + Table.fixed(Math.max(score(study), ceiling.r2()), 2)
                                        + ". The score depends mostly on the broker and its version, and a low one is no failure of the run.")
                .orElse("");
    }
}
