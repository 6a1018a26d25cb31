package org.brokercast.app.worker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.bench.load.LoadWorker;
import org.brokercast.engine.folder.Scratch;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Setup;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = WorkerCommand.NAME, hidden = true, description = "Is one of the workers that 'load' and 'run' start.")
public final class WorkerCommand extends Subcommand {
    public static final String NAME = "worker";

    /** The variable in which Kubernetes tells the pod of an Indexed Job its number. */
    static final String NUMBER = "JOB_COMPLETION_INDEX";

    public static final String ORDERS = "orders.json";

    /** A worker has few cores, so Java's compiler must give way to its clients. Java would warn that it can only lower priorities. */
    public static final List<String> JAVA_OPTIONS =
            List.of("-XX:ThreadPriorityPolicy=1", "-XX:CompilerThreadPriority=19", "-XX:-PrintWarnings");

    @Option(names = "--signal", required = true, paramLabel = "FILE", description = "Holds the leader's latest signal.")
    Path signal;

    @Option(
            names = "--parcel",
            paramLabel = "DIR",
            description = "Holds the orders and their files. Without it, the orders are the first line of the input.")
    @Nullable
    Path parcel;

    /** The file in the parcel that holds one part of the archive, counting from 1. */
    public static String part(int number) {
        return "files-" + number;
    }

    /** The name of a broker's container, and of the temporary folder that it watches. */
    public static String sidecar(int number) {
        return "broker-" + number;
    }

    @Override
    public Integer call() {
        Reporter reporter = new Reporter(console.out::println, signal);
        try {
            Orders orders = parcel == null ? readInput() : unpack(parcel);
            if (!orders.tool().equals(Setup.thisTool())) {
                reporter.warn("The workers run " + Setup.thisTool() + ", and their leader " + orders.tool() + ".");
            }
            int number = Integer.parseInt(console.environment.getOrDefault(NUMBER, "0"));
            if (orders.load() != null) {
                LoadWorker.run(
                        orders.load(),
                        number,
                        orders.brokers().get(0).resolve(console.environment),
                        orders.protocol(),
                        reporter);
            } else {
                ShardWorker.run(orders, Objects.requireNonNull(orders.shards()), number, console.environment, reporter);
            }
            return ExitCode.DONE;
        } catch (InputException | MachineException | IOException e) {
            reporter.say(Reporter.FAILED, String.valueOf(e.getMessage()));
            return ExitCode.MACHINE;
        } finally {
            // The leader that made this folder may have been killed.
            Scratch.inherited(NAME).ifPresent(Scratch::close);
        }
    }

    /** The input ends when the leader does, however that happens. */
    private Orders readInput() throws IOException {
        Orders orders = parse(Objects.requireNonNullElse(console.in.readLine(), ""));
        Thread worker = Thread.currentThread();
        Thread watcher = new Thread(
                () -> {
                    Uncheck.get(console.in::readLine);
                    worker.interrupt();
                },
                "brokercast-leader");
        watcher.setDaemon(true);
        watcher.start();
        return orders;
    }

    private static Orders unpack(Path folder) throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        for (int number = 1; Files.exists(folder.resolve(part(number))); number++) {
            Files.copy(folder.resolve(part(number)), archive);
        }
        Zip.extract(new ByteArrayInputStream(archive.toByteArray()), Path.of("").toAbsolutePath());
        return parse(Files.readString(folder.resolve(ORDERS)));
    }

    private static Orders parse(String json) {
        JsonNode tree = Documents.fromJson(json, JsonNode.class, "The orders");
        InputException.require(
                tree.path("format").asText().equals(Orders.FORMAT)
                        && tree.path("version").asInt() == Orders.VERSION,
                "The image has another version of Brokercast than its leader. Build it again from this one.");
        return Documents.fromTree(tree, Orders.class, "The orders");
    }
}
