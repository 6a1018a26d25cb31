package org.brokercast.app.compare;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.load.LoadDocument;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/** Loads side by side. One run of each cannot show how much two runs differ by chance, so there is no verdict. */
public record LoadsReport(List<Path> folders, List<LoadDocument> loads) {

    public static LoadsReport of(List<Path> folders) {
        folders.forEach(
                folder -> InputException.require(
                        LoadDocument.isIn(folder),
                        folder
                                + " is not the folder of a load, and another is. Name only folders that 'load' wrote, or none of those."));
        return new LoadsReport(folders, folders.stream().map(LoadDocument::read).toList());
    }

    public Report report() {
        Table table =
                new Table(Stream.concat(Stream.of("figure"), folders.stream().map(Path::toString))
                        .toList());
        BiConsumer<String, Function<LoadDocument, Object>> row = (name, figure) -> table.add(
                Stream.concat(Stream.of(name), loads.stream().map(figure).map(String::valueOf))
                        .toList());
        row.accept("broker", each -> each.broker().phrase());
        row.accept("clients", each -> each.load().clients());
        row.accept(
                "messages a second", each -> Units.brief(each.load().messages().sentPerSecond()));
        row.accept("latency of", LoadDocument::latency);
        row.accept("p50 ms", each -> each.shownMs(50, LoadResult.Spread::p50Ms));
        row.accept("p99 ms", each -> each.shownMs(99, LoadResult.Spread::p99Ms));
        row.accept("lost", each -> each.load().messages().lost());
        row.accept(
                "broker CPU, % of a core",
                each -> Table.brief(each.load().usage().brokerCpuPercent()));
        row.accept("verdict", each -> Objects.toString(each.verdict(), "-"));
        String answers = IntStream.range(0, loads.size())
                .mapToObj(i -> "In " + folders.get(i) + ": "
                        + loads.get(i).report().answer().answer())
                .collect(Collectors.joining("\n"));
        boolean alike = loads.stream()
                        .map(each -> List.of(
                                each.profile(),
                                each.load().clients(),
                                each.broker().cap()))
                        .distinct()
                        .count()
                == 1;
        PlainAnswer answer = new PlainAnswer(
                answers,
                "This is no verdict, because one load of each cannot show how much two runs differ by chance. For a verdict, use 'compare --live', or 'run' with --broker twice."
                        + (alike ? "" : " The loads also differ in their profile, their clients or their cap."),
                "");
        return Report.of(
                        answer,
                        Map.of("loads", loads.stream().map(LoadDocument::toTree).toList()))
                .with(new Section("The loads", List.of(), table));
    }
}
