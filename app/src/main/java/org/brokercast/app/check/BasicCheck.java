package org.brokercast.app.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;

/** Checks the basics for a job that shows the outcome on a page of its own. */
public final class BasicCheck {
    private BasicCheck() {}

    /** Leaves {@code check.json} and the counterexamples in a folder, unless that holds a check already. A broker that does not run is a warning. */
    public static void run(String name, BrokerEntry.Resolved broker, long seed, Path folder, Progress progress) {
        Path file = folder.resolve(CheckCommand.RESULT);
        if (Files.exists(file)) {
            return;
        }
        progress.note("Checking " + name + " against the standard.");
        Settings settings = Settings.usual(broker, Profile.DEFAULT)
                .with(usual -> usual.protocol(Protocol.V311)
                        .deadline(BrokerUnderCheck.usualDeadline(Cap.NONE))
                        .seed(seed));
        try (BrokerUnderCheck checked = new BrokerUnderCheck(broker.spec(), settings, true, folder, progress)) {
            checked.askVersion();
            CheckResult result = new BehaviourCheck(checked, List.of(), progress, found -> found.save(folder))
                    .with(AreaChoice.NONE)
                    .search(AreaChoice.NONE.usualScenarios(), Defaults.CHECK_BUDGET, seed);
            ReportFiles.writeJson(file, CheckDocument.of(result, seed));
        } catch (MachineException e) {
            progress.warn(name + " could not be checked: " + e.getMessage());
        }
    }
}
