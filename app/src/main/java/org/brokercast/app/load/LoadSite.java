package org.brokercast.app.load;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.brokercast.app.console.Console;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;

/** Where a load's clients run: in this process, or on workers. */
sealed interface LoadSite permits LoadSite.Here, LoadOnWorkers {

    /** Refuses what cannot be done there, before anything is started. */
    void check(LoadPlan plan);

    ClientLimit room();

    /** Starts the broker or reaches it, with its output in a folder. */
    Target open(Settings settings, List<Requirement> requirements, Path folder);

    /**
     * A broker that is ready for loads.
     *
     * @param profile as far as the broker is known to allow it
     */
    record Target(
            BrokerInfo broker, Profile profile, BiFunction<LoadPlan, LoadWatcher, LoadResult> runner, Runnable closing)
            implements AutoCloseable {
        @Override
        public void close() {
            closing.run();
        }
    }

    /** This process. */
    record Here(BrokerEntry.Resolved broker, Console console) implements LoadSite {
        @Override
        public void check(LoadPlan plan) {
            plan.check(broker.access());
        }

        @Override
        public ClientLimit room() {
            return ClientLimit.ofFiles();
        }

        @Override
        public Target open(Settings settings, List<Requirement> requirements, Path folder) {
            Bench bench = Bench.open(broker.spec(), settings, Preparation.FOR_LOAD, folder, console);
            return new Target(
                    bench.broker().info(),
                    bench.settings().profile(),
                    (plan, watcher) -> LoadResult.of(bench, plan, requirements, watcher),
                    bench::close);
        }
    }
}
