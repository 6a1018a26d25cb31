package org.brokercast.app.serve;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.forecast.ModelOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.model.InputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "serve",
        description = "Answers single predictions over HTTP, until Ctrl-C.",
        footer = {
            "  brokercast serve model.json",
            "  curl 'http://127.0.0.1:5000/predict?msg=publish&subscribers=7&activerequests=10'"
        })
public final class ServeCommand extends Subcommand {
    private static final int LAST_PORT = 65_535;

    @Parameters(paramLabel = "MODEL", description = "A file that 'train' wrote.")
    Path file;

    @Option(names = "--port", paramLabel = "N", description = "0 takes any free one (default: 5000).")
    int port = 5000;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen (default: 127.0.0.1). The server asks for no password.")
    String host = "127.0.0.1";

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        if (port < 0 || port > LAST_PORT) {
            throw new InputException("--port must lie between 0 and " + LAST_PORT + ".");
        }
        try (PredictionServer server = new PredictionServer(
                ModelOptions.estimator(file, common.seed, console.given()), new InetSocketAddress(host, port))) {
            String url = "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port() + "/predict";
            console.result(
                    common.json,
                    Map.of("url", url),
                    "Listening on " + url + "\nNext: for a prediction in ms, run: curl '" + url + "?msg=publish'");
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            console.note("Stopped.");
        }
        return ExitCode.INTERRUPTED;
    }
}
