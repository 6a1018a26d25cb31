package org.brokercast.app.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.view.FindingsView;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.bench.load.MaxSearch;
import org.brokercast.engine.tally.OnWorkers;
import org.brokercast.engine.tally.Recovery;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** A load as a report. */
final class LoadSummary {
    private final LoadDocument document;
    private final LoadResult load;
    private final LoadResult.MessageCounts messages;

    LoadSummary(LoadDocument document) {
        this.document = document;
        this.load = document.load();
        this.messages = load.messages();
    }

    Report report() {
        PlainAnswer plain = new LoadAnswer(document).plain();
        PlainAnswer answer =
                new PlainAnswer(doubt().map(doubt -> doubt + "\n").orElse("") + plain.answer(), plain.certainty(), "");
        ObjectNode tree = document.toTree();
        return Report.of(answer, tree)
                .ruled(rulings(answer))
                .noting(Notice.of(document.warnings(), document.doubts()))
                .with(Section.in(Section.Place.DETAIL, details()))
                .with(new Report.Charts("load.js", tree, document.profile()))
                .ended(
                        load.interrupted()
                                ? Report.Ending.INTERRUPTED
                                : load.stoppedBy() != null ? Report.Ending.STOPPED : Report.Ending.WHOLE);
    }

    /** One for each requirement. A search, a lost worker or a generator at its limit gets one more, and can leave a failure undecided. */
    private List<Ruling> rulings(PlainAnswer answer) {
        String broker = document.broker().phrase();
        Verdict verdict = document.verdict();
        List<Ruling> rulings = new ArrayList<>();
        for (Finding finding : load.requirements()) {
            rulings.add(ruling(
                    finding.requirement().text(),
                    finding,
                    load.seconds() / load.requirements().size()));
        }
        if (new PartsView(document).several()) {
            load.streams()
                    .forEach((name, stream) -> stream.requirements()
                            .forEach(finding -> rulings.add(ruling(
                                    "stream " + name + ": "
                                            + finding.requirement().text(),
                                    finding,
                                    0))));
        }
        if (verdict != null
                && (document.search() != null
                        || rulings.stream().noneMatch(ruling -> ruling.status() == Ruling.Status.of(verdict)))) {
            rulings.add(Ruling.of(
                    broker,
                    document.search() != null
                            ? "the search finds the limit"
                            : load.lostWorkers() ? "every worker finishes" : "the generator keeps up",
                    verdict,
                    String.join(" ", answer.lines()),
                    0));
        }
        return rulings;
    }

    private Ruling ruling(String name, Finding finding, double seconds) {
        Ruling ruling = Ruling.of(document.broker().phrase(), name, finding.verdict(), finding.detail(), seconds);
        return document.verdict() != Verdict.FAILS && finding.verdict() == Verdict.FAILS
                ? ruling.overruled(Ruling.Status.UNDECIDED, "undecided: this run gives no verdict on the broker.")
                : ruling;
    }

    private Optional<String> doubt() {
        if (load.workers() != null && load.lostWorkers()) {
            return Optional.of(
                    String.join(" ", load.workers().lost())
                            + " So there is no verdict on the broker, and the figures are those that the workers had sent by then.");
        }
        MaxSearch.Result search = document.search();
        String why = load.bottleneck() != null
                ? ": " + load.bottleneck()
                : search != null && search.limitedBy() == MaxSearch.LimitedBy.GENERATOR ? " of the search" : null;
        return Optional.ofNullable(why)
                .map(cause -> "The generator was the bottleneck" + cause
                        + ". So there is no verdict on the broker, which may carry more. "
                        + (load.workers() == null
                                ? "Give the generator more --threads, or a machine of its own."
                                : "Use more --workers."));
    }

    private List<Section> details() {
        List<Section> sections = new ArrayList<>();
        MaxSearch.Result search = document.search();
        if (search != null) {
            Table steps = new Table(
                    search.goal() == MaxSearch.Goal.RATE ? "messages/s" : "clients",
                    "p50 ms",
                    "p99 ms",
                    "lost",
                    "requirements");
            search.steps().stream()
                    .sorted(Comparator.comparingDouble(MaxSearch.Step::load))
                    .forEach(step -> steps.add(
                            Units.plain(step.load()),
                            Table.brief(step.p50Ms()),
                            Table.brief(step.p99Ms()),
                            step.lost(),
                            (step.verdict() == Verdict.HOLDS
                                            ? "met"
                                            : step.verdict() == Verdict.FAILS ? "missed" : "unclear")
                                    + (step.confirmation() ? " in a full run" : "")));
            sections.add(new Section("Latency of " + document.latency() + " against load", List.of(), steps));
        }
        sections.add(new Section(search == null ? "Messages" : "Messages of the last run", messages(), null));
        Table latencies = new Table("ms", "count", "p50", "p90", "p99", "p99.9", "max");
        Stream.of(LoadLatency.values())
                .filter(kind -> load.spread(kind).count() > 0)
                .forEach(kind -> {
                    LoadResult.Spread spread = load.spread(kind);
                    latencies.add(
                            kind == LoadLatency.ROUND_TRIP ? "round trip" : kind,
                            spread.count(),
                            known(spread, 50, spread.p50Ms()),
                            known(spread, 90, spread.p90Ms()),
                            known(spread, 99, spread.p99Ms()),
                            known(spread, 99.9, spread.p999Ms()),
                            Table.brief(spread.maxMs()));
                });
        sections.add(new Section(
                "Latency, counted from when each message or connect was due",
                List.of("If Brokercast sends late, that counts as latency. It woke at most "
                        + Table.brief(load.usage().generatorLagP99Ms()) + " ms late 99 % of the time, and "
                        + Table.brief(load.usage().generatorConnectLagP99Ms()) + " ms while the clients connected."
                        + clocks()),
                latencies));
        sections.addAll(new PartsView(document).sections());
        if (!load.recoveries().isEmpty()) {
            sections.add(new Section(
                    "Recovery",
                    load.recoveries().stream().map(LoadSummary::phrase).toList(),
                    null));
        }
        if (!load.requirements().isEmpty()) {
            sections.add(FindingsView.table("Requirements", load.requirements()));
        }
        return sections;
    }

    private String clocks() {
        OnWorkers workers = load.workers();
        if (workers == null || messages.due() == 0) {
            return "";
        }
        return workers.clockBoundMs() == null
                ? " Each delivery was timed on one worker's clock."
                : " Messages went from one worker to another, whose clocks agree to within "
                        + Table.brief(workers.clockBoundMs()) + " ms. A delivery's latency may be off by that much.";
    }

    static String known(LoadResult.Spread spread, double percentile, @Nullable Double ms) {
        return Table.brief(Samples.enough(spread.count(), percentile) ? ms : null);
    }

    private List<String> messages() {
        List<String> lines = new ArrayList<>();
        lines.add(Units.format(
                "%d of %d clients were connected. In %.1f s they sent %s%s.",
                load.connected(),
                load.clients(),
                load.seconds(),
                Units.counted(messages.sent(), "message"),
                messages.sent() > 0 && document.profile().streams().stream().anyMatch(MessageStream::acknowledged)
                        ? ", of which " + messages.acknowledged() + " were acknowledged"
                        : ""));
        if (messages.unsent() > 0) {
            lines.add(
                    messages.unsent()
                            + " more were planned, and never sent: their client had no connection, or the broker did not take its earlier messages in time.");
        }
        if (messages.due() > 0) {
            lines.add(Units.format(
                    "Of %d deliveries that were due, %d came, %d more came only after the --deadline, and %d were lost. %d came twice%s.",
                    messages.due(),
                    messages.delivered(),
                    messages.late(),
                    messages.lost(),
                    messages.duplicated(),
                    messages.outOfOrder() == null ? "" : ", and " + messages.outOfOrder() + " out of order"));
        }
        if (document.brokerOnLoss() != null) {
            lines.add("The broker's log says: " + document.brokerOnLoss());
        }
        if (messages.missedWhileAway() > 0) {
            lines.add(messages.missedWhileAway()
                    + " were published while their subscriber was away, and were not due to it.");
        }
        if (load.troubles().excused() > 0) {
            lines.add(load.troubles().excused() + " may have been on their way when their subscriber left.");
        }
        if (messages.unsettled() > 0) {
            lines.add(messages.unsettled() + " had not arrived when the load ended, and may have been on their way.");
        }
        load.troubles()
                .errorsByCause()
                .forEach((cause, count) ->
                        lines.add("Error, " + (count == 1 ? "once" : count + " times") + ": " + cause + "."));
        lines.add(Units.format(
                        "%s used %.1f s of CPU time, and %s busiest thread %.0f %% of a core.",
                        load.workers() == null
                                ? "The generator"
                                : "The " + Units.counted(load.workers().count(), "worker"),
                        load.usage().generatorCpuSeconds(),
                        load.workers() == null ? "its" : "the",
                        100 * load.usage().generatorBusy())
                + (load.usage().brokerCpuPercent() == null
                        ? ""
                        : " The broker used " + Units.brief(load.usage().brokerCpuPercent()) + " % of a core"
                                + (load.usage().brokerMemoryBytes() == null
                                        ? "."
                                        : " and " + (load.usage().brokerMemoryBytes() >> 20) + " MB.")));
        return lines;
    }

    private static String phrase(Recovery event) {
        return Units.format("After the %s at %.0f s, ", event.event(), event.atSeconds())
                + (event.reconnectedSeconds() == null
                        ? ""
                        : Units.format("all clients were back in %.1f s, and ", event.reconnectedSeconds()))
                + (event.recoveredSeconds() == null
                        ? "the broker had not recovered when the load ended."
                        : event.recoveredSeconds() < 0.05
                                ? "it worked as before at once."
                                : Units.format("it worked as before within %.1f s.", event.recoveredSeconds()));
    }
}
