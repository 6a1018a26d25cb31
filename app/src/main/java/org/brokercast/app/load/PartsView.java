package org.brokercast.app.load;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.bench.load.PartResult;
import org.brokercast.model.Samples;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.MessageStream;

/** A load's figures for each stream and group, as tables and as sentences of its answer. */
final class PartsView {
    private final LoadDocument document;
    private final LoadResult load;

    PartsView(LoadDocument document) {
        this.document = document;
        this.load = document.load();
    }

    /** Whether there is more than one stream, so that the figures of all together could hide one. */
    boolean several() {
        return load.streams().size() > 1;
    }

    List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        if (several()) {
            Table table = new Table("stream", "sent", "came", "lost", "p50 ms", "p99 ms", "max ms", "verdict");
            load.streams().forEach((name, stream) -> {
                row(table, name, stream);
                if (stream.roundTrip().count() + stream.unanswered() > 0) {
                    row(
                            table,
                            name + ", round trip",
                            stream.messages().sent(),
                            stream.roundTrip().count(),
                            stream.unanswered(),
                            stream.roundTrip(),
                            "");
                }
            });
            sections.add(new Section("Each stream", notes(), table));
        }
        if (load.groups().size() > 2
                || several()
                || load.groups().values().stream().anyMatch(group -> group.will() != null)) {
            Table table = new Table("group", "sent", "came", "lost", "p50 ms", "p99 ms", "max ms", "verdict");
            load.groups().forEach((name, group) -> {
                row(table, name, group);
                if (group.will() != null) {
                    row(
                            table,
                            name + ", wills",
                            "",
                            group.will().count(),
                            Objects.requireNonNullElse(group.willsMissing(), 0L),
                            group.will(),
                            "");
                }
            });
            sections.add(new Section(
                    "Each group",
                    List.of(
                            "The messages of a group are those that it sends or, if it only listens, those that it gets."),
                    table));
        }
        return sections;
    }

    private LoadResult.Spread shown(PartResult part) {
        return document.latency() == LoadLatency.ACKNOWLEDGEMENT ? part.acknowledgement() : part.delivery();
    }

    private void row(Table table, String name, PartResult part) {
        LoadResult.MessageCounts counts = part.messages();
        row(
                table,
                name,
                counts.sent(),
                counts.delivered() + counts.late(),
                counts.lost(),
                shown(part),
                Objects.toString(part.verdict(), ""));
    }

    private static void row(
            Table table, String name, Object sent, long came, long lost, LoadResult.Spread spread, String verdict) {
        table.add(
                name,
                sent,
                came,
                lost,
                LoadSummary.known(spread, 50, spread.p50Ms()),
                LoadSummary.known(spread, 99, spread.p99Ms()),
                Table.brief(spread.maxMs()),
                verdict);
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (load.latencies().roundTrip() != null) {
            notes.add(
                    "A round trip lasts from a request until its answer is back, and includes the time that the device takes to answer.");
        }
        if (document.profile().streams().stream().anyMatch(MessageStream::countsEarly)) {
            notes.add("What a connect sets off counts from the very start, when Brokercast itself is still slow.");
        }
        if (load.verdict() != null && load.streams().values().stream().anyMatch(stream -> stream.verdict() == null)) {
            notes.add(
                    "A stream has no verdict if no requirement is about it, or if it had too few messages to be judged alone.");
        }
        return notes;
    }

    /** The latency that 99 % kept to or, of too few, the highest. */
    private static double highMs(LoadResult.Spread spread) {
        return Objects.requireNonNullElse(Samples.enough(spread.count(), 99) ? spread.p99Ms() : spread.maxMs(), 0.0);
    }

    private static String took(LoadResult.Spread spread, String things) {
        return (Samples.enough(spread.count(), 99) ? "99 % of the " : "the ") + things + " took at most "
                + Table.brief(highMs(spread)) + " ms";
    }

    private Optional<String> slowest(Function<PartResult, LoadResult.Spread> kind, Function<String, String> things) {
        return load.streams().entrySet().stream()
                .filter(stream -> kind.apply(stream.getValue()).count() > 0)
                .max(Comparator.comparingDouble(stream -> highMs(kind.apply(stream.getValue()))))
                .map(stream -> took(kind.apply(stream.getValue()), things.apply(stream.getKey())));
    }

    /** A clause on the slowest stream. {@code things} is what was timed, and {@code which} says which of them. */
    String slowest(String things, String which) {
        return slowest(this::shown, name -> things + " of '" + name + "'" + which)
                .map(took -> "In the slowest stream, " + took)
                .orElse("");
    }

    /** Sentences on the round trips and the wills, where there were any. */
    List<String> exchanges() {
        LoadResult.Spread wills = load.spread(LoadLatency.WILL);
        return Stream.concat(
                        slowest(PartResult::roundTrip, name -> "round trips of '" + name + "'").stream(),
                        Stream.of(took(wills, "wills")).filter(any -> wills.count() > 0))
                .map(took -> StringUtils.capitalize(took) + ".")
                .toList();
    }

    /** Sentences on the answers and the wills that never came. */
    List<String> faults() {
        List<String> faults = new ArrayList<>();
        load.streams().forEach((name, stream) -> {
            if (stream.unanswered() > 0) {
                faults.add(Units.counted(stream.unanswered(), "request") + " of '" + name + "' got no answer.");
            }
        });
        load.groups().forEach((name, group) -> {
            if (group.willsMissing() != null && group.willsMissing() > 0) {
                faults.add(Units.counted(group.willsMissing(), "will") + " of '" + name + "' never came.");
            }
        });
        return faults;
    }

    /** The deliveries that came, and could not be told from their twins. */
    long cameUntimed() {
        return load.streams().values().stream()
                .mapToLong(stream -> Math.max(
                        0,
                        stream.untimed() - stream.excused() - stream.messages().unsettled() - stream.unknown()))
                .sum();
    }
}
