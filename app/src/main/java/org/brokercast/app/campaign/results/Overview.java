package org.brokercast.app.campaign.results;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.bench.verify.Verification;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.search.Limit;
import org.jspecify.annotations.Nullable;

/** The tables in which all brokers and caps stand together, for the decision. */
record Overview(Results results, CellSteps.Rank rank) {
    private static final List<Figure> MEASURED = List.of(
            Figure.latency(Operation.PUBLISH, 50),
            Figure.latency(Operation.PUBLISH, 95),
            Figure.latency(Operation.PUBLISH, 99),
            Figure.MESSAGES,
            Figure.CPU,
            Figure.IDLE,
            Figure.MEMORY);

    /**
     * One broker's capacity under one cap.
     *
     * @param seen its typical value over the searches on the broker; absent where one of them found no limit
     * @param atLeast what every search saw it serve
     * @param fewerThan what a search saw it miss; infinite where none did
     * @param forecast absent where the model learned from too few operations
     */
    record Carried(
            String broker,
            Cap cap,
            @Nullable Double seen,
            double atLeast,
            @JsonIgnore double fewerThan,
            @Nullable Capacity forecast) {
        String text() {
            String found = seen != null
                    ? Units.grouped(seen < 1 ? 0 : Math.round(seen))
                    : atLeast > 0
                            ? "at least " + Units.grouped(Math.round(atLeast))
                            : Double.isFinite(fewerThan) ? "under " + Math.round(fewerThan) : "-";
            return forecast == null
                    ? found
                    : found + " (" + (forecast.bounded() || forecast.clients() < forecast.high() ? "" : "at least ")
                            + Units.grouped(forecast.clients()) + ")";
        }
    }

    private List<CellResult> repeats(String broker, Cap cap) {
        return CellResult.repeats(results.cells(), broker, cap);
    }

    private Stream<Findings> findings(String broker, Cap cap) {
        return repeats(broker, cap).stream().map(result -> Objects.requireNonNull(result.findings()));
    }

    Carried carried(String broker, Cap cap) {
        List<CellResult> searched =
                repeats(broker, cap).stream().filter(CellResult::searched).toList();
        List<Capacity> forecasts = findings(broker, cap)
                .filter(findings -> findings.recording().all().count() >= Thinness.LEAST_OPERATIONS)
                .flatMap(findings -> Stream.ofNullable(findings.capacity()))
                .sorted(Comparator.comparingInt(Capacity::clients))
                .toList();
        List<Limit<SeenCapacity.Step>> limits = findings(broker, cap)
                .flatMap(findings -> Stream.ofNullable(findings.confirmed()))
                .map(found -> found.seen().limit())
                .toList();
        return new Carried(
                broker,
                cap,
                Figure.CAPACITY
                        .across(searched)
                        .map(sample -> sample.estimate().value())
                        .orElse(null),
                limits.stream().mapToDouble(Limit::met).min().orElse(0),
                limits.stream().mapToDouble(Limit::ceiling).min().orElse(Double.POSITIVE_INFINITY),
                forecasts.isEmpty() ? null : forecasts.get(forecasts.size() / 2));
    }

    List<Carried> capacities() {
        return results.rankings().stream()
                .flatMap(ranking -> ranking.brokers().stream().map(broker -> carried(broker, ranking.cap())))
                .toList();
    }

    /** Stands beside the answer. Where no capacity was sought, it has the figure that decides in its place. */
    Optional<Section> first() {
        if (!results.campaign().measuresOnly()) {
            return Optional.of(byCap(
                    "How many clients each broker serves",
                    "Seen on the broker, with the forecast in brackets, such that "
                            + Scope.SESSIONS.within(rank.probability(), Units.toMs(rank.within())) + ".",
                    (broker, cap) -> carried(broker, cap).text()));
        }
        Figure median = MEASURED.get(0);
        return results.campaign().caps().size() < 2
                ? Optional.empty()
                : Optional.of(byCap(
                        "How quickly each broker answers",
                        "Half of the publishes took at most so many ms, with " + Units.counted(rank.clients(), "client")
                                + ".",
                        (broker, cap) -> value(median, broker, cap)));
    }

    private Section byCap(String title, String about, BiFunction<String, Cap, String> cell) {
        List<Cap> caps = results.campaign().caps();
        Table table = new Table(Stream.concat(Stream.of("broker"), caps.stream().map(Summary::cap))
                .toList());
        results.campaign()
                .names()
                .forEach(broker ->
                        table.add(Stream.concat(Stream.of(broker), caps.stream().map(cap -> cell.apply(broker, cap)))
                                .toList()));
        return new Section(title, List.of(about), table, Section.Place.FIRST);
    }

    private String value(Figure figure, String broker, Cap cap) {
        return figure.across(repeats(broker, cap))
                .map(sample -> Units.brief(sample.estimate().value()))
                .orElse(repeats(broker, cap).stream().anyMatch(figure::withheldIn) ? "too few" : "-");
    }

    Section measured() {
        Table table = new Table(
                "broker",
                "cap",
                "in time",
                "p50 ms",
                "p95 ms",
                "p99 ms",
                "most messages/s",
                "CPU µs/operation",
                "idle CPU %",
                "memory MB",
                "lost");
        for (Ranking ranking : results.rankings()) {
            for (String broker : ranking.brokers()) {
                Messages messages = findings(broker, ranking.cap())
                        .map(findings -> findings.rankedOrRecording().messages())
                        .reduce(Messages.NONE, Messages::plus);
                List<String> row = new ArrayList<>(List.of(broker, Summary.cap(ranking.cap())));
                OptionalDouble inTime = Exclusions.inTime(repeats(broker, ranking.cap()));
                row.add(inTime.isPresent() ? Units.percent(inTime.getAsDouble()) : "-");
                MEASURED.forEach(figure -> row.add(value(figure, broker, ranking.cap())));
                row.add(messages.lost() + " of " + messages.due());
                table.add(row);
            }
        }
        return new Section(
                "Latency, throughput, CPU, memory and loss",
                List.of(
                        "With " + Units.counted(rank.clients(), "client")
                                + ", 'in time' is the share of the sessions with no operation slower than "
                                + Units.plain(Units.toMs(rank.within()))
                                + " ms, and the latencies are those of publishes. For the most messages a second, 16 publishers each sent to a subscriber, as fast as the broker delivered."),
                table);
    }

    Optional<Section> forecastTests() {
        Table table =
                new Table("broker", "cap", "clients", "within ms", "forecast in time", "measured", "the forecast");
        for (Ranking ranking : results.rankings()) {
            ranking.brokers()
                    .forEach(broker -> findings(broker, ranking.cap())
                            .flatMap(findings -> Stream.ofNullable(findings.tested()))
                            .forEach(tested -> {
                                Verification test = tested.verification();
                                table.add(
                                        broker,
                                        Summary.cap(ranking.cap()),
                                        test.clients(),
                                        Table.brief(test.withinMs()),
                                        tested.forecast() == null
                                                ? "-"
                                                : Units.percent(
                                                        tested.forecast().probability()),
                                        test.measured() == null ? "-" : Units.percent(test.measured()),
                                        test.verdict());
                            }));
        }
        return Optional.of(new Section(
                        "Sequential tests of the forecasts",
                        List.of(
                                "One forecast of each model was tested on the broker until the evidence was clear, or the time ran out. It fails if it is far from the truth."),
                        table))
                .filter(section -> table.rows().size() > 1);
    }

    /** One section for each kind of command whose folders were joined. */
    static List<Section> joined(List<Joined> all) {
        return Stream.of(Joined.Kind.values())
                .filter(kind -> all.stream().anyMatch(each -> each.kind() == kind))
                .map(kind -> {
                    Table table = new Table("broker", "verdict", "answer").leftAligned();
                    all.stream()
                            .filter(each -> each.kind() == kind)
                            .forEach(each -> table.add(
                                    each.broker()
                                            + (each.cap().limits()
                                                    ? " " + each.cap().phrase()
                                                    : ""),
                                    Objects.toString(each.verdict(), "-"),
                                    each.answer()));
                    return new Section(
                            switch (kind) {
                                case LOAD -> "Loads";
                                case SIZE -> "What the fleet needs";
                                case CHECK -> "What each broker keeps of the standard";
                            },
                            List.of(),
                            table);
                })
                .toList();
    }

    /** A sentence on each broker whose own timers take much of a cap. */
    List<String> cautions() {
        List<String> sentences = new ArrayList<>();
        for (Carried each : capacities()) {
            Figure.IDLE
                    .across(repeats(each.broker, each.cap))
                    .filter(idle -> each.cap.limits())
                    .map(idle -> idle.estimate().value() / each.cap.percent())
                    .filter(share -> share > Thinness.MUCH_IDLE_SHARE)
                    .ifPresent(share -> sentences.add(Advice.where(each.cap) + ", " + each.broker + " uses about "
                            + Math.round(100 * share) + " % of its cap when idle"
                            + (each.seen == null ? "." : ", and carries " + Figure.CAPACITY.amount(each.seen) + ".")));
        }
        return sentences;
    }
}
