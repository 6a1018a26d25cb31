package org.brokercast.app.command.campaign;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.report.Comparison;
import org.brokercast.app.report.Results;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description =
                "Tests two results of one campaign for a regression. Exits 1 if there is one, and 3 where the data cannot exclude one.",
        footer = "  brokercast compare results-1.0 results-1.1 --tolerance 10%%")
public final class CompareCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "BEFORE", description = "A folder that 'run' wrote, or its results.json.")
    Path before;

    @Parameters(index = "1", paramLabel = "AFTER", description = "The same, of the later run.")
    Path after;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "By how much a figure may get worse (default: 10%%).")
    String tolerance = "10";

    @Option(
            names = "--figures",
            split = ",",
            paramLabel = "NAME",
            description = "Compare only these, such as 'capacity,publish p95' (default: all).")
    @Nullable
    List<String> figures;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        // A bare 0.1 may mean a tenth or a thousandth.
        if (!tolerance.matches("\\d{1,6}(\\.\\d+)?\\s*%|0|[1-9]\\d{0,5}(\\.\\d+)?")) {
            throw new InputException("--tolerance is a percentage, such as 10% or 0.5%.");
        }
        Comparison comparison = Comparison.of(
                Results.read(before),
                Results.read(after),
                Double.parseDouble(tolerance.replace("%", "")) / 100,
                figures == null
                        ? Figure.ALL
                        : figures.stream()
                                .map(CompareCommand::figure)
                                .distinct()
                                .toList());
        console.result(json, comparison, comparison.text());
        return ExitCode.of(comparison.verdict());
    }

    private static Figure figure(String name) {
        return Figure.ALL.stream()
                .filter(figure -> figure.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new InputException("'" + name + "' is not a figure. --figures takes "
                        + Figure.ALL.stream().map(Figure::name).collect(Collectors.joining(", ")) + "."));
    }
}
