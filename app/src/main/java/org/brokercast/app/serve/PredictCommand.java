package org.brokercast.app.serve;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.forecast.ModelOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.model.InputException;
import org.brokercast.smc.forecast.Estimator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "predict",
        description =
                "Answers each line on stdin with one line of JSON, as 'serve' answers a query. Exits 2 if a line was refused.",
        footer = "  echo 'msg=publish&subscribers=7&activerequests=10' | brokercast predict model.json")
public final class PredictCommand extends Subcommand {
    @Parameters(paramLabel = "MODEL", description = "A file that 'train' wrote.")
    Path file;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        Estimator estimator = ModelOptions.estimator(file, common.seed, console.given());
        int code = ExitCode.DONE;
        try {
            for (String line = console.in.readLine();
                    line != null && !console.out.checkError();
                    line = console.in.readLine()) {
                Reply reply = Reply.to(line, estimator);
                console.out.println(reply.line());
                code = reply.success() ? code : ExitCode.BAD_INPUT;
            }
        } catch (ClosedByInterruptException e) {
            return ExitCode.INTERRUPTED;
        } catch (IOException e) {
            throw InputException.unreadable(Path.of("stdin"), e);
        }
        return code;
    }
}
