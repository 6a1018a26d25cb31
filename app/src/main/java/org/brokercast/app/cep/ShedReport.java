package org.brokercast.app.cep;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.cep.experiment.Burst;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Verdict;

/** Shows how the model's shedder and the random ones fared in a burst. */
public final class ShedReport {
    private ShedReport() {}

    public static Report of(Burst.Result result, Path folder) {
        Table table = new Table("shedder", "shed", "p95 ms", "bound", "complex events");
        Stream.concat(result.random().stream(), Stream.of(result.model()))
                .forEach(trial -> table.add(
                        trial.keep() == null
                                ? "model"
                                : trial.keep() == 1 ? "none" : "random, keep " + Units.plain(trial.keep()),
                        Units.format("%.0f %%", 100 * trial.shedShare()),
                        Units.brief(trial.p95Ms()),
                        trial.held() ? "held" : "missed",
                        trial.complexEvents()));
        PlainAnswer answer = new PlainAnswer(
                Units.format(
                        "The node keeps 95 %% of its events within %s ms up to %s events a second. In a burst of twice that, the model's shedder %s that bound, and dropped %s of the events.",
                        Units.plain(result.withinMs()),
                        Units.brief(result.capacity()),
                        result.model().held() ? "held" : "missed",
                        Units.percent(result.model().shedShare())),
                "Each shedder met one burst. The results are in " + folder + ".",
                "give a node the key 'within', and run: brokercast cep node SCENARIO NODE --model "
                        + PlainAnswer.word(folder));
        return Report.of(answer, result)
                .with(new Section("In a burst of twice the node's capacity", List.of(), table))
                .ruled(List.of(Ruling.of(
                        "the model's shedder",
                        "holds the bound",
                        result.model().held() ? Verdict.HOLDS : Verdict.FAILS,
                        answer.answer(),
                        0)));
    }
}
