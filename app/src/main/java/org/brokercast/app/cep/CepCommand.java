package org.brokercast.app.cep;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.console.Console;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.predict.NodeModel;
import picocli.CommandLine.Command;

@Command(
        name = "cep",
        description =
                "Runs operators that look for patterns in events (CEP) on one small node: measures and predicts how they slow each other down, and sheds load.",
        footer = {"  brokercast cep run --out interference", "  brokercast cep predict interference 900,50,50 17,17,17"
        },
        subcommands = {CepRunCommand.class, CepPredictCommand.class, CepShedCommand.class, CepNodeCommand.class})
public final class CepCommand {
    private CepCommand() {}

    /** Writes the report of an experiment, and prints it. */
    public static void show(Analysis analysis, Path folder, boolean json, Console console) {
        CepReport report = new CepReport(analysis);
        report.write(folder);
        analysis.cautions().forEach(caution -> {
            if (caution.contains(Analysis.ON_PURPOSE)) {
                console.remark(caution);
            } else {
                console.warn(caution);
            }
        });
        console.conclude(
                json,
                analysis,
                console.verbose() ? report.text() : report.briefText(),
                report.answer()
                        .then("open " + folder.resolve(CampaignReport.PAGE) + " in a browser."
                                + (Files.exists(folder.resolve(NodeModel.FILE))
                                        ? " To predict another load, run: brokercast cep predict "
                                                + PlainAnswer.word(folder) + " "
                                                + analysis.design().subjects().stream()
                                                        .map(operator -> String.join(
                                                                ",",
                                                                Collections.nCopies(
                                                                        Set.copyOf(operator.types())
                                                                                .size(),
                                                                        "100")))
                                                        .collect(Collectors.joining(" "))
                                        : "")));
    }
}
