package org.brokercast.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.brokercast.app.report.JunitXml;
import org.brokercast.bench.broker.BrokerEntry;
import org.brokercast.bench.check.Checker;
import org.brokercast.bench.check.Checkup;
import org.brokercast.bench.check.Counterexample;
import org.brokercast.bench.check.Rule;
import org.brokercast.bench.check.Stage;
import org.brokercast.bench.client.Driver;
import org.brokercast.bench.client.Protocol;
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
final class CheckCommand implements Callable<Integer> {
    /** Stands for no limit, where the user gave the other one. */
    private static final Duration ENDLESS = Duration.ofDays(365);

    private final Console console;

    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "When no further scenario is begun (default: 1m, or none with --scenarios).")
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

    CheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Counterexample stored = replay == null ? null : Counterexample.read(replay);
        if (stored != null
                && (budget != null
                        || scenarios != null
                        || (broker.protocol != null && broker.protocol != stored.protocol()))) {
            throw new InputException("A replay plays one scenario, on MQTT " + stored.protocol()
                    + ". Leave out --budget, --scenarios and --protocol.");
        }
        if (broker.driver == Driver.PAHO || (scenarios != null && scenarios < 1)) {
            throw new InputException(
                    "check makes its own packets, so it takes no --client; and --scenarios must be at least 1.");
        }
        BrokerEntry.Resolved target = broker.resolve(console);
        boolean anyProtocol = stored == null && broker.protocol == null;
        broker.protocol =
                stored != null ? stored.protocol() : Objects.requireNonNullElse(broker.protocol, Protocol.V311);
        broker.deadline = Objects.requireNonNullElse(
                broker.deadline, Stage.usualDeadline(Objects.requireNonNullElse(broker.cap, Cap.NONE)));
        Path folder = out != null ? Destination.emptyFolder(out) : Destination.dated("check");
        Checkup checkup;
        try (Stage stage = new Stage(
                target.spec(), broker.settings(target, Profile.DEFAULT, common.seed), anyProtocol, folder, console)) {
            Checker checker = new Checker(
                    stage,
                    skipped,
                    console,
                    found -> console.note("Rule " + found.rule() + " is broken: " + found.save(folder)));
            checkup = stored != null
                    ? checker.replay(stored)
                    : checker.search(
                            scenarios != null ? scenarios : budget != null ? Integer.MAX_VALUE : Checker.SCENARIOS,
                            budget != null ? budget : scenarios != null ? ENDLESS : Checker.BUDGET,
                            common.seed);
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
        return ExitCode.of(checkup.verdict());
    }
}
