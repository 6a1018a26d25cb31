package org.brokercast.app.cep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.campaign.results.Appendix;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Design;
import org.brokercast.cep.experiment.Observed;
import org.brokercast.cep.node.Trace;
import org.brokercast.cep.pattern.Balance;
import org.brokercast.cep.predict.Folds;
import org.brokercast.cep.predict.Form;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/** Shows an interference experiment, beside the figures of Glaub's thesis. */
public final class CepReport {
    /** R² in the thesis's tables 5.1 to 5.4. */
    private static final List<Double> OF_ORDERS =
            List.of(0.2262, 0.4208, 0.6494, 0.8171, 0.8433, 0.7666, 0.5925, -2.3636, -0.9657, -20.7504);

    private static final List<Double> OF_ACTIVATIONS = List.of(-4.9702, 0.9622, 0.6553, -14533.4958);
    private static final List<Double> OF_WIDTHS =
            List.of(-0.0005, 0.4603, 0.7687, 0.8756, 0.9653, 0.9808, 0.9766, 0.9814, 0.9776);

    private final Analysis analysis;
    private final Design design;
    private final List<NeighbourEffect> effects;

    public CepReport(Analysis analysis) {
        this.analysis = analysis;
        this.design = analysis.design();
        this.effects = NeighbourEffect.of(analysis);
    }

    /** Writes {@code results.json} in place of an earlier one, and returns the report for that folder. */
    public Report saved(Path folder) {
        ReportFiles.writeJson(folder.resolve(Results.FILE), analysis);
        List<Section> appendix = new ArrayList<>();
        if (modelled()) {
            appendix.add(runs());
        }
        appendix.add(Appendix.configurations(Stream.ofNullable(design.equipment())
                .map(equipment -> Map.entry(design.broker(), equipment.configuration()))));
        appendix.add(new Section("Design", List.of(), null));
        ObjectNode data = (ObjectNode) Documents.toTree(analysis);
        data.set("effects", Documents.toTree(effects));
        return Report.of(answer(), analysis)
                .noting(analysis.cautions().stream()
                        .map(caution -> new Notice(caution.text(), caution.doubt()))
                        .toList())
                .with(sections())
                .with(Section.in(Section.Place.APPENDIX, appendix))
                .with(new Report.Charts("cep.js", data, design))
                .then(PlainAnswer.opening(folder)
                        + (Files.exists(folder.resolve(NodeModel.FILE))
                                ? " To predict another load, run: brokercast cep predict " + PlainAnswer.word(folder)
                                        + " " + someRates()
                                : ""));
    }

    private String someRates() {
        return design.subjects().stream()
                .map(operator -> String.join(
                        ",", Collections.nCopies(Set.copyOf(operator.types()).size(), "100")))
                .collect(Collectors.joining(" "));
    }

    private boolean modelled() {
        return !analysis.models().isEmpty();
    }

    private List<Section> sections() {
        List<Section> sections = new ArrayList<>(List.of(new Section(
                "Operators on a shared node",
                List.of(
                        Units.format(
                                "%s of the plan '%s', measured for %s s each, on %s. Broker: %s.",
                                Units.counted(analysis.runs().size(), "run"),
                                design.plan(),
                                Units.plain(Units.toMs(design.duration()) / 1000),
                                design.origin(),
                                design.broker()),
                        setting(),
                        "An event's processing time is how long its operator needs for it, including any wait for the CPU, but not the wait behind earlier events."),
                null)));
        effects.forEach(effect -> sections.add(effect.section()));
        if (!modelled()) {
            sections.add(design.plan() == Design.Plan.PLAIN ? runs() : runs().in(Section.Place.BACKGROUND));
        } else if (design.plan() == Design.Plan.GRID) {
            worth().ifPresent(sections::add);
            sections.addAll(Section.in(
                    Section.Place.BACKGROUND,
                    List.of(
                            scores("Regressions (table 5.1)", Form.regressions(), OF_ORDERS),
                            scores("Activations (table 5.2)", Form.activations(), OF_ACTIVATIONS),
                            scores("Widths (table 5.3)", Form.widths(), OF_WIDTHS),
                            comparison())));
        }
        List<Analysis.Score> others = Stream.of(Analysis.NODE, Analysis.NODE_LATENCY)
                .flatMap(name -> score(name).stream())
                .toList();
        if (!others.isEmpty()) {
            Table table = new Table("model", "R²", "held out", "ceiling");
            others.forEach(
                    score -> table.add(score.name(), r2(score.r2()), r2(score.r2HeldOut()), r2(score.ceiling())));
            sections.add(new Section(
                    "Beyond the thesis",
                    List.of(
                            "The node's model, in " + NodeModel.FILE
                                    + ", predicts every operator from the rates of all.",
                            "The ceiling is the R² of one real run as a prediction of a second, which takes --repeats 2."),
                    table));
        }
        return sections;
    }

    /** What the first operator does and, where the plan varies it, what its balance score means. */
    private String setting() {
        Operator first = design.subjects().get(0);
        String pattern =
                "Operator '" + first.name() + "' waits for events of the types " + StringUtils.join(first.types(), ", ")
                        + ", and remembers each incomplete set until its missing events come.";
        if (design.balances().size() < 2 || Set.copyOf(first.types()).size() < 2) {
            return pattern;
        }
        DoubleFunction<String> share = score -> Math.round(100
                        * Objects.requireNonNull(Balance.rates(first.types(), 1, score)
                                .get(first.types().get(0))))
                + " %";
        return pattern + " Its balance score says how one-sided its events are: type "
                + first.types().get(0) + " makes up " + share.apply(1) + " of them at a score of 1, " + share.apply(2)
                + " at 2, and " + share.apply(1000)
                + " at 1000. Those in excess are never completed, and every new event must be tried against all of them.";
    }

    private static String r2(@Nullable Double value) {
        return Table.fixed(value, 4);
    }

    private Optional<Analysis.Score> score(Form form) {
        return score(form.name());
    }

    private Optional<Analysis.Score> score(String name) {
        return analysis.models().stream()
                .filter(score -> score.name().equals(name))
                .findFirst();
    }

    private Optional<Section> worth() {
        Table table = new Table("the 2-7-1 network predicts", "R² held out", "left unexplained");
        BiConsumer<String, String> row = (what, name) -> score(name)
                .ifPresent(score ->
                        table.add(what, r2(score.r2HeldOut()), Units.format("%.1f %%", 100 * (1 - score.r2HeldOut()))));
        row.accept("processing time, from the rate alone", Analysis.RATE_ALONE);
        row.accept("processing time, from rate and balance score", Form.NETWORK.name());
        row.accept("running time, from rate and balance score", Analysis.RUNNING_TIME);
        return score(Form.NETWORK)
                .map(any -> new Section(
                        "What each input is worth, and which time is predicted",
                        List.of(
                                "The running time is the processing time without the wait for the CPU before the operator starts on the event.",
                                "The thesis times an event from the start to the end of its processing, by the wall clock. By that definition it is our running time.",
                                "By what it shows, it is our processing time: both hold the wait for a CPU that the neighbour has taken. A cap stops a node nearly always between two events, so here that wait falls before the start, and the running time hardly sees it."),
                        table));
    }

    /** What the experiment found. */
    private PlainAnswer answer() {
        String found = effects.isEmpty()
                ? "The node's operators were measured in "
                        + Units.counted(analysis.runs().size(), "run") + ". " + slowest()
                : "Operator '" + design.subjects().get(0).name()
                        + (effects.stream().anyMatch(NeighbourEffect::rises)
                                ? "' slows down its neighbour on the same node, as the thesis found. "
                                : "' hardly slowed down its neighbour on the same node. ")
                        + effects.stream().map(NeighbourEffect::sentence).collect(Collectors.joining(" "));
        String certainty = score(Form.NETWORK)
                .or(() -> score(Analysis.NODE))
                .map(score -> Units.format(
                        "On loads that it never saw, a model predicts that time with a score (R²) of %.3f, where 1 is perfect.",
                        score.r2HeldOut()))
                .orElse("Each figure is the mean of a few seconds, and another run will differ somewhat.");
        return new PlainAnswer(found, certainty, "");
    }

    private String slowest() {
        return analysis.runs().stream()
                .flatMap(run -> run.measured().operators().stream())
                .max(Comparator.comparingDouble(Observed::latencyMs))
                .map(seen -> "The slowest was '" + seen.name() + "', with " + Units.brief(seen.latencyMs())
                        + " ms for an event on average, at " + Units.brief(seen.rate()) + " events a second.")
                .orElse("");
    }

    private Section scores(String title, List<Form> forms, List<Double> published) {
        Table table = new Table("model", "R²", "held out", "thesis's R²", "build s", "prediction µs");
        forms.forEach(form -> score(form)
                .ifPresent(score -> table.add(
                        form.name(),
                        r2(score.r2()),
                        r2(score.r2HeldOut()),
                        r2(published.get(forms.indexOf(form))),
                        Units.brief(score.buildSeconds()),
                        Units.brief(score.predictionNanos() / 1000))));
        return new Section(title, List.of(), table);
    }

    private Section comparison() {
        Table table = new Table("model", "R²", "held out", "ceiling", "build s", "prediction µs");
        analysis.models().stream()
                .filter(score -> analysis.surfaces().containsKey(score.name()))
                .forEach(score -> table.add(
                        score.name(),
                        r2(score.r2()),
                        r2(score.r2HeldOut()),
                        r2(score.ceiling()),
                        Units.brief(score.buildSeconds()),
                        Units.brief(score.predictionNanos() / 1000)));
        table.add("thesis: polynomial 5", "0.8433", "-", "-", "1.23", "0.99");
        table.add("thesis: 2-7-1 sigmoid", "0.9864", "-", "-", "231", "620");
        return new Section(
                "Regression against network (table 6.1)",
                List.of(
                        Units.format(
                                "The models predict the processing time of %s from the rate and balance score of %s.",
                                design.subjects().get(1).name(),
                                design.subjects().get(0).name()),
                        "R² is over the configurations' means. Held out, each is predicted by a model that never saw it ("
                                + Folds.COUNT + " folds)."),
                table);
    }

    private Section runs() {
        Table table = new Table(
                "run",
                "operator",
                "events/s",
                "balance",
                "partial matches",
                "processing ms",
                "waiting ms",
                "p95 ms",
                "complex events",
                "dropped",
                "node CPU %");
        Map<String, Long> sinks = new TreeMap<>();
        for (Analysis.Run run : analysis.runs()) {
            run.measured().sinks().forEach((sink, count) -> sinks.merge(sink, count, Long::sum));
            for (Observed seen : run.measured().operators()) {
                table.add(
                        run.configuration() + "." + run.repeat(),
                        seen.name(),
                        Table.fixed(seen.rate(), 1),
                        Units.brief(seen.balance()),
                        Table.fixed(seen.partialMatches(), 0),
                        Units.brief(seen.processingMs()),
                        Units.brief(seen.waitingMs()),
                        Units.brief(seen.p95Ms()),
                        seen.complexEvents(),
                        seen.lost()
                                + seen.fates().entrySet().stream()
                                        .filter(fate -> fate.getKey() != Trace.Fate.PROCESSED)
                                        .mapToLong(Map.Entry::getValue)
                                        .sum(),
                        Table.fixed(run.measured().nodeCpuPercent(), 1));
            }
        }
        return new Section(
                "Configurations",
                sinks.entrySet().stream()
                        .map(sink -> "Sink " + sink.getKey() + " received "
                                + Units.counted(sink.getValue(), "complex event") + ".")
                        .toList(),
                table);
    }
}
