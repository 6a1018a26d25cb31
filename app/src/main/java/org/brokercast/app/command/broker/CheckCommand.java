package org.brokercast.app.command.broker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.Destination;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.report.JunitXml;
import org.brokercast.bench.broker.BrokerEntry;
import org.brokercast.bench.check.Checker;
import org.brokercast.bench.check.Checkup;
import org.brokercast.bench.check.Counterexample;
import org.brokercast.bench.check.Rule;
import org.brokercast.bench.check.Stage;
import org.brokercast.bench.client.Driver;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.session.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Tests a broker's behaviour against the MQTT standard, with generated scenarios.",
        footer = {
            "  brokercast check --broker mosquitto --skip overlap-qos",
            "  brokercast check --broker mqtt://localhost:1883 --replay results/qos.json"
        })
public final class CheckCommand implements Callable<Integer> {
    /** Stands for no limit, where the user gave the other one. */
    private static final Duration ENDLESS = Duration.ofDays(365);

    private final Console console;

    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "How long the check may take, shrinking included (default: 1m, or none with --scenarios).")
    @Nullable
    Duration budget;

    @Option(
            names = "--scenarios",
            paramLabel = "N",
            description = "The most scenarios (default: 1000, or no limit with --budget).")
    @Nullable
    Integer scenarios;

    @Option(
            names = "--skip",
            split = ",",
            paramLabel = "RULE",
            description = "Rules whose breach is no failure: ${COMPLETION-CANDIDATES}.")
    List<Rule> skipped = List.of();

    @Option(
            names = "--max-qos",
            paramLabel = "QOS",
            description = "The highest QoS in the scenarios (default: the highest that the broker allows).")
    @Nullable
    Integer maxQos;

    @Option(names = "--replay", paramLabel = "FILE", description = "Play this stored counterexample instead.")
    @Nullable
    Path replay;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for junit.xml, the counterexamples and the broker's log.")
    @Nullable
    Path out;

    @Mixin
    CommonOptions common;

    public CheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Counterexample stored = replay == null ? null : Counterexample.read(replay);
        if (stored != null
                && (budget != null
                        || scenarios != null
                        || maxQos != null
                        || (broker.protocol != null && broker.protocol != stored.protocol()))) {
            throw new InputException("A replay plays one scenario, on MQTT " + stored.protocol()
                    + ". Leave out --budget, --scenarios, --max-qos and --protocol.");
        }
        if (broker.driver == Driver.PAHO || (scenarios != null && scenarios < 1)) {
            throw new InputException(
                    "check makes its own packets, so it takes no --client; and --scenarios must be at least 1.");
        }
        if (maxQos != null && (maxQos < 0 || maxQos > 2)) {
            throw new InputException("--max-qos must be 0, 1 or 2.");
        }
        Countdown start = new Countdown(Duration.ZERO);
        BrokerEntry.Resolved target = broker.resolve(console);
        boolean anyProtocol = stored == null && broker.protocol == null;
        broker.protocol =
                stored != null ? stored.protocol() : Objects.requireNonNullElse(broker.protocol, Protocol.V311);
        broker.deadline = Objects.requireNonNullElse(
                broker.deadline, Stage.usualDeadline(Objects.requireNonNullElse(broker.cap, Cap.NONE)));
        Path folder = out != null ? Destination.emptyFolder(out) : Destination.dated("check");
        Checkup checkup;
        boolean interrupted = false;
        try (Stage stage = new Stage(
                target.spec(), broker.settings(target, Profile.DEFAULT, common.seed), anyProtocol, folder, console)) {
            Checker checker = new Checker(
                    stage,
                    skipped,
                    console,
                    found -> console.note("Rule " + found.rule() + " is broken: " + found.save(folder)));
            stage.limitQos(Objects.requireNonNullElse(maxQos, 2));
            try {
                checkup = stored != null ? checker.replay(stored) : search(checker, start.spent());
            } catch (CancellationException e) {
                checkup = checker.interrupted();
                interrupted = true;
            }
        }
        Documents.writeText(folder.resolve("junit.xml"), JunitXml.of(checkup));
        ObjectNode document = ((ObjectNode) Documents.toTree(checkup)).put("seed", common.seed);
        document.putArray("counterexample")
                .addAll(checkup.counterexamples().stream()
                        .findFirst()
                        .map(Counterexample::steps)
                        .orElse(List.of()));
        console.result(
                common.json,
                document,
                checkup.tell() + "\n" + (stored == null ? "Seed " + common.seed + ". " : "") + "The results are in "
                        + folder + ".");
        return interrupted ? ExitCode.INTERRUPTED : ExitCode.of(checkup.verdict());
    }

    /**
     * The broker's start counts towards the budget, but for no more than a quarter, since a warm-up can outlast all of it. A
     * twentieth is kept for starting and ending this process.
     */
    private Checkup search(Checker checker, Duration starting) {
        Duration time = budget != null ? budget : scenarios != null ? ENDLESS : Checker.BUDGET;
        return checker.search(
                scenarios != null ? scenarios : budget != null ? Integer.MAX_VALUE : Checker.SCENARIOS,
                time.minus(Collections.min(List.of(starting, time.dividedBy(4))))
                        .minus(time.dividedBy(20)),
                common.seed);
    }
}
