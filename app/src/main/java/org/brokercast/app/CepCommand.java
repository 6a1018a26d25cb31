package org.brokercast.app;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "cep",
        description =
                "Runs event-pattern operators on a shared node: measures and predicts how they slow each other down, and sheds load.",
        footer = {"  brokercast cep run --out interference", "  brokercast cep predict interference 900,50,50 17,17,17"
        })
final class CepCommand {
    private CepCommand() {}

    static CommandLine create(Console console) {
        return new CommandLine(new CepCommand())
                .addSubcommand(new CepRunCommand(console))
                .addSubcommand(new CepPredictCommand(console))
                .addSubcommand(new CepShedCommand(console))
                .addSubcommand(new CepNodeCommand(console));
    }
}
