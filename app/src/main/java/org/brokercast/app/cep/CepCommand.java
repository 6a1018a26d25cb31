package org.brokercast.app.cep;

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
}
