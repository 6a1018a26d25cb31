package org.brokercast.app.campaign.results;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.view.CapacityView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.smc.stats.LogSample;
import org.jspecify.annotations.Nullable;

/** A campaign's results in words and tables, the verdict first. */
record Summary(Results results) {
    private static final String ABOUT_RANKS =
            "A figure is a broker's typical value over the repeats, and the brackets hold its true value 95 times in 100. "
                    + "A broker beats another only where the difference is too plain or too steady to be chance: equal brokers would show any such difference in at most one campaign in twenty. "
                    + "The choice goes by the requirements first, and then by the figures from top to bottom.";
    private static final String ABOUT_CAPS =
            "A cap is a quota of CPU time, and does not imitate slower hardware: between stalls, the broker runs at this machine's full speed. ";
    private static final String ABOUT_EVEN_CAPS =
            "An even cap imitates one slower core, with this machine's memory and network. An operation also waits for the broker's next slice, and a broker with many threads pays more for being stopped. ";
    private static final String TO_CONFIRM =
            "To confirm a choice, start the broker on the real device, list it in the campaign by its URL, such as mqtt://device:1883, and run again.";

    /** What the answer rests on, and what helps to read it. */
    List<Section> details() {
        List<Section> sections = new ArrayList<>();
        Optional<Overview> overview = overview();
        overview.flatMap(Overview::first).ifPresent(sections::add);
        overview.map(Overview::measured).ifPresent(sections::add);
        overview.flatMap(Overview::forecastTests).ifPresent(sections::add);
        sections.addAll(Overview.joined(results.joined()));
        if (!results.warnings().isEmpty()) {
            sections.add(new Section("Warnings about this answer", results.warnings(), null));
        }
        results.findings().filter(findings -> results.campaign().rank() == null).forEach(findings -> {
            sections.add(new Section(
                    "What was measured", List.of(findings.recording().headline()), null, Section.Place.BACKGROUND));
            Stream.ofNullable(findings.confirmed()).forEach(found -> sections.addAll(CapacityView.tries(found.seen())));
        });
        if (!results.requirements().isEmpty()) {
            sections.add(requirements());
        }
        CellSteps.Rank rank = results.campaign().rank();
        results.rankings().stream()
                .filter(ranking -> rank != null && !ranking.figures().isEmpty())
                .map(ranking -> ranking(ranking, Objects.requireNonNull(rank)))
                .forEach(section ->
                        sections.add(results.rankings().size() > 1 ? section.in(Section.Place.BACKGROUND) : section));
        if (results.findings().findAny().isPresent()) {
            sections.add(traffic().in(Section.Place.BACKGROUND));
        }
        String aboutCaps =
                (results.campaign().cpu().stream().anyMatch(Cap::even) ? ABOUT_EVEN_CAPS : ABOUT_CAPS) + TO_CONFIRM;
        sections.add(new Section(
                "How to read this",
                rank == null ? List.of(aboutCaps) : List.of(ABOUT_RANKS, aboutCaps),
                null,
                Section.Place.BACKGROUND));
        return sections;
    }

    Optional<Overview> overview() {
        return Optional.ofNullable(results.campaign().rank())
                .filter(rank -> results.findings().findAny().isPresent())
                .map(rank -> new Overview(results, rank));
    }

    PlainAnswer answer() {
        PlainAnswer answer = results.campaign().rank() != null
                ? choice(results.campaign().rank())
                : results.findings()
                        .findFirst()
                        .map(findings -> findings.capacityAnswer(results.shortfall())
                                .orElseGet(() -> findings.tested() == null
                                        ? new PlainAnswer(findings.recording().headline(), "", "")
                                        : findings.tested().view().answer()))
                        .orElse(new PlainAnswer("The run did not finish.", "", ""));
        if (!results.missing().isEmpty()) {
            answer = answer.but(
                    "Incomplete: " + results.missing().size() + " of "
                            + (results.missing().size() + results.cells().size())
                            + " runs are missing. Run the campaign again with the same --out, or give 'report' the folders of all shards.");
        }
        if (results.campaign().rank() != null
                && !results.campaign().measuresOnly()
                && results.cells().stream()
                        .anyMatch(result -> !result.warnings().isEmpty())) {
            answer = answer.but(
                    "Before you rely on a forecast, read the warnings of single runs at the end of the report.");
        }
        return results.warnings().isEmpty()
                ? answer
                : answer.but("Read the " + (results.warnings().size() == 1 ? "warning" : "warnings")
                        + " about this answer.");
    }

    private PlainAnswer choice(CellSteps.Rank rank) {
        List<Advice> advice = results.advice();
        boolean alike = advice.size() > 1
                && advice.stream().map(Advice::choice).distinct().count() == 1;
        List<String> lines = new ArrayList<>(
                alike
                        ? List.of("Under every cap: " + advice.get(0).choice())
                        : advice.stream()
                                .map(each -> Advice.where(each.cap()) + ": " + each.choice())
                                .toList());
        List<String> reasons = new ArrayList<>(advice.stream()
                .filter(each -> !each.reasons().isEmpty())
                .map(each -> (advice.size() > 1 ? Advice.where(each.cap()) + ": " : "") + each.reasons())
                .toList());
        overview().map(Overview::cautions).ifPresent(reasons::addAll);
        if (results.verdict() != null) {
            Map<Verdict, Long> counts = results.requirements().stream()
                    .collect(Collectors.groupingBy(judgement -> judgement.test().verdict(), Collectors.counting()));
            lines.add(
                    results.verdict() == Verdict.HOLDS
                            ? "Every requirement holds."
                            : "Of the tests of the requirements, " + counts.getOrDefault(Verdict.HOLDS, 0L)
                                    + " passed, " + counts.getOrDefault(Verdict.FAILS, 0L) + " failed, and "
                                    + counts.getOrDefault(Verdict.UNDECIDED, 0L) + " stayed undecided.");
        }
        return new PlainAnswer(
                String.join("\n", lines),
                reasons.stream().map(reason -> reason + "\n").collect(Collectors.joining()) + howOften() + ", with "
                        + Units.counted(rank.clients(), "client") + " "
                        + results.campaign().profile().pacing() + "."
                        + (results.campaign().names().size() > 1
                                ? " A difference counts only if it is too plain or too steady in those repeats to be luck. Under another load, the order may change."
                                : ""),
                "");
    }

    /** By the runs that finished, which may be fewer than the campaign planned. */
    private String howOften() {
        IntSummaryStatistics runs = results.campaign().caps().stream()
                .flatMapToInt(cap -> results.campaign().rivals(cap).stream()
                        .mapToInt(broker ->
                                CellResult.repeats(results.cells(), broker, cap).size()))
                .summaryStatistics();
        if (runs.getMin() < runs.getMax()) {
            return "The brokers were measured between " + runs.getMin() + " and " + Units.counted(runs.getMax(), "time")
                    + " each";
        }
        return runs.getMax() == 0
                ? "No broker was measured to the end"
                : "Each broker was measured " + (runs.getMax() == 1 ? "once" : runs.getMax() + " times");
    }

    private boolean withheld(Figure figure, String broker, Cap cap) {
        return CellResult.repeats(results.cells(), broker, cap).stream().anyMatch(figure::withheldIn);
    }

    private Stream<String> aboutWithheld(Ranking ranking) {
        List<Figure> thin = Figure.ALL.stream()
                .filter(figure ->
                        ranking.brokers().stream().anyMatch(broker -> withheld(figure, broker, ranking.cap())))
                .toList();
        return thin.isEmpty()
                ? Stream.empty()
                : Stream.of("These are left out where a run had too few operations: " + Figure.names(thin) + ". "
                        + Figure.needsOf(thin));
    }

    private Section requirements() {
        Table table = new Table("broker", "cap", "requirement", "verdict", "forecast to be in time", "measured");
        results.requirements()
                .forEach(j -> table.add(
                        j.broker(),
                        cap(j.cap()),
                        j.requirement().phrase(),
                        j.test().verdict(),
                        j.forecast() == null ? "-" : Units.percent(j.forecast()),
                        j.detail()));
        return new Section("Requirements", List.of(), table.leftAligned());
    }

    private Section ranking(Ranking ranking, CellSteps.Rank rank) {
        boolean rivalled = ranking.brokers().size() > 1;
        Table table = new Table(Stream.of(
                        Stream.of("figure"),
                        ranking.brokers().stream(),
                        Stream.of("ranking").limit(rivalled ? 1 : 0))
                .flatMap(cells -> cells)
                .toList());
        for (Ranking.Line line : ranking.figures()) {
            List<String> row = new ArrayList<>(List.of(line.figure().label()));
            ranking.brokers()
                    .forEach(broker -> row.add(
                            withheld(line.figure(), broker, ranking.cap())
                                    ? "too few"
                                    : estimate(line.figure(), line.estimates().get(broker))));
            if (rivalled) {
                row.add(order(line));
            }
            table.add(row);
        }
        return new Section(
                "Ranking, " + ranking.cap().phrase(),
                Stream.concat(
                                Stream.of(
                                        ranking.figures().get(0).figure().equals(Figure.CAPACITY)
                                                ? "Capacity is the most clients such that "
                                                        + Scope.SESSIONS.within(
                                                                rank.probability(), Units.toMs(rank.within()))
                                                        + (results.findings().allMatch(each -> each.confirmed() != null)
                                                                ? ", as it was seen on the broker."
                                                                : ", as it was forecast.")
                                                        + " The other figures were measured with "
                                                        + Units.counted(rank.clients(), "client")
                                                        + ". Less is better, except for capacity and throughput."
                                                : "These figures were measured with "
                                                        + Units.counted(rank.clients(), "client")
                                                        + ". Less is better, except for throughput."
                                                        + (ranking.figures().stream()
                                                                        .flatMap(line ->
                                                                                line.estimates().values().stream())
                                                                        .anyMatch(estimate -> estimate.low() != null)
                                                                ? " A figure is the typical one over the repeats, and the true one lies within its brackets 95 times in 100."
                                                                : "")),
                                aboutWithheld(ranking))
                        .toList(),
                table.leftAligned());
    }

    private static String order(Ranking.Line line) {
        if (line.differences().isEmpty()) {
            return line.estimates().size() < 2 ? "-" : "cannot tell apart";
        }
        return line.differences().stream()
                .collect(Collectors.groupingBy(
                        Ranking.Difference::better,
                        LinkedHashMap::new,
                        Collectors.mapping(d -> d.worse() + " by " + d.size(), Collectors.joining(", "))))
                .entrySet()
                .stream()
                .sorted(Comparator.comparing(entry -> line.rankOf(entry.getKey())))
                .map(entry -> entry.getKey() + " beats " + entry.getValue())
                .collect(Collectors.joining("; "));
    }

    private static String estimate(Figure figure, LogSample.@Nullable Estimate estimate) {
        return figure.equals(Figure.CAPACITY) && estimate != null && estimate.value() < 1
                ? "below 1"
                : estimate(estimate);
    }

    static String estimate(LogSample.@Nullable Estimate estimate) {
        if (estimate == null) {
            return "-";
        }
        return Units.brief(estimate.value())
                + (estimate.low() == null || estimate.high() == null
                        ? ""
                        : " (" + Units.brief(estimate.low()) + " to " + Units.brief(estimate.high()) + ")");
    }

    private Section traffic() {
        Table table = new Table(
                "broker",
                "cap",
                "delivered",
                "late",
                "lost",
                "left first",
                "duplicated",
                "fixed rates achieved",
                "tested forecasts");
        for (Ranking ranking : results.rankings()) {
            for (String broker : ranking.brokers()) {
                List<Findings> repeats = CellResult.repeats(results.cells(), broker, ranking.cap()).stream()
                        .map(result -> Objects.requireNonNull(result.findings()))
                        .toList();
                List<RecordingView> views =
                        repeats.stream().map(Findings::rankedOrRecording).toList();
                Messages messages = views.stream().map(RecordingView::messages).reduce(Messages.NONE, Messages::plus);
                List<Traffic.Achieved> rates =
                        views.stream().flatMap(view -> view.rates().stream()).toList();
                String verdicts = repeats.stream()
                        .map(Findings::tested)
                        .filter(Objects::nonNull)
                        .collect(Collectors.groupingBy(
                                test -> test.verification().verdict(), TreeMap::new, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(entry -> entry.getKey() + ": " + entry.getValue())
                        .collect(Collectors.joining(", "));
                table.add(
                        broker,
                        cap(ranking.cap()),
                        messages.delivered(),
                        messages.late(),
                        messages.lost(),
                        messages.left(),
                        messages.duplicated(),
                        rates.isEmpty()
                                ? "-"
                                : Units.format("%.1f %%", 100 * Numbers.sent(rates) / Numbers.asked(rates)),
                        verdicts.isEmpty() ? "-" : verdicts);
            }
        }
        return new Section(
                "Messages and forecasts",
                List.of("Messages are counted once for each subscriber, over "
                        + (results.campaign().rank() == null ? "the recording" : "the runs that are ranked")
                        + ". Late is after the deadline; 'left first' is where the subscriber left before that."),
                table.leftAligned());
    }

    static String cap(Cap cap) {
        return cap.toString().replaceFirst("^[\\d.]+", "$0 %");
    }
}
