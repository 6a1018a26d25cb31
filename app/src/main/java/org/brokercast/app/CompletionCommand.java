package org.brokercast.app;

import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Prints the script that completes commands and options in bash and zsh.",
        footer = "  source <(brokercast completion)")
final class CompletionCommand extends Subcommand {
    @CommandLine.Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() {
        console.out.print(AutoComplete.bash("brokercast", spec.root().commandLine()));
        console.out.flush();
        return ExitCode.DONE;
    }
}
