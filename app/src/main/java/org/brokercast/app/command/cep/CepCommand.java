package org.brokercast.app.command.cep;

import java.nio.file.Path;
import org.brokercast.app.console.Console;
import org.brokercast.app.report.CepReport;
import org.brokercast.app.report.Report;
import org.brokercast.cep.experiment.Analysis;
import picocli.CommandLine.Command;

@Command(
        name = "cep",
        description =
                "Runs event-pattern operators on a shared node: measures and predicts how they slow each other down, and sheds load.",
        footer = {"  brokercast cep run --out interference", "  brokercast cep predict interference 900,50,50 17,17,17"
        },
        subcommands = {CepRunCommand.class, CepPredictCommand.class, CepShedCommand.class, CepNodeCommand.class})
public final class CepCommand {
    private CepCommand() {}

    /** Writes the report of an experiment, and prints it. */
    public static void show(Analysis analysis, Path folder, boolean json, Console console) {
        CepReport report = new CepReport(analysis);
        report.write(folder);
        analysis.cautions().forEach(console::warn);
        console.result(json, analysis, report.text() + "\nThe report is " + folder.resolve(Report.PAGE) + ".");
    }
}
