package org.brokercast.app.load;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.brokercast.app.console.Console;
import org.brokercast.app.option.WorkerOptions;
import org.brokercast.app.worker.Orders;
import org.brokercast.app.worker.WorkerJob;
import org.brokercast.bench.load.LoadLeader;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.broker.catalog.ClientKeys;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.workers.LoadOrders;
import org.brokercast.model.InputException;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.queue.Target;

/** A load whose clients run on workers, which reach the broker by its URL. */
record LoadOnWorkers(WorkerOptions options, BrokerEntry.Resolved broker, Protocol protocol, Console console)
        implements LoadSite {
    /** Linux has about this many ports for connections from one address to another. */
    private static final int CLIENTS_PER_POD = 28_000;

    @Override
    public void check(LoadPlan plan) {
        InputException.require(
                !options.onKubernetes() || !broker.spec().launched(),
                "Pods cannot reach a broker on this machine. Give its URL as the cluster sees it, such as mqtt://emqx.iot:1883.");
        InputException.require(
                plan.sources().isEmpty(), "Each worker connects from its own address, so leave out --source-address.");
        broker.spec().admit(plan.profile());
        LoadLeader.check(plan, broker.access(), protocol);
        if (broker.spec().launched()) {
            room().require(plan.roster().clients());
        }
        if (plan.roster().clients() > room().clients()) {
            console.warn("A worker usually has room for " + room().clients() / options.count()
                    + " clients, so this load may need more --workers.");
        }
    }

    /** A broker that we start may open as many files as we may, however many workers there are. */
    @Override
    public ClientLimit room() {
        if (broker.spec().launched()) {
            return ClientLimit.ofFiles();
        }
        int each =
                options.onKubernetes() ? CLIENTS_PER_POD : ClientLimit.ofFiles().clients();
        return new ClientLimit(
                (int) Math.min(Profile.MAX_LOAD_CLIENTS, (long) each * options.count()), "workers. Raise --workers");
    }

    public void showManifests(LoadPlan plan, boolean json) {
        options.show(
                job(
                        broker,
                        LoadLeader.orders(plan, options.count(), options.startTime()),
                        LoadLeader.longest(plan, options.startTime())),
                json,
                console);
    }

    @Override
    public Target open(Settings settings, List<Requirement> requirements, Path folder) {
        if (options.onKubernetes()) {
            // A broker in a cluster may be out of this machine's reach, so no bench tries it.
            Broker remote = broker.spec().start(settings.cap(), folder, console);
            return new Target(
                    remote.info(),
                    settings.profile(),
                    (plan, watcher) -> run(remote, plan, requirements, watcher),
                    remote::close);
        }
        Bench bench = Bench.open(broker.spec(), settings, Preparation.FOR_LOAD, folder, console);
        return new Target(
                bench.broker().info(),
                bench.settings().profile(),
                (plan, watcher) -> run(bench.broker(), plan, requirements, watcher),
                bench::close);
    }

    /** Takes the broker as it runs, which this process may have started. */
    private LoadResult run(Broker running, LoadPlan plan, List<Requirement> requirements, LoadWatcher watcher) {
        BrokerEntry.Resolved reached = broker.spec().launched() ? byUrl(running) : broker;
        return LoadLeader.run(
                new LoadLeader.Hired(
                        (orders, longest, logs) -> options.start(job(reached, orders, longest), logs, console),
                        options.count(),
                        options.startTime()),
                running,
                plan,
                requirements,
                watcher,
                console);
    }

    private BrokerEntry.Resolved byUrl(Broker running) {
        ClientKeys keys = broker.entry().clients();
        return BrokerEntry.of(running.endpoint().toString())
                .withClients(running.tlsListener()
                        .map(tls -> keys.withCaFile(tls.certificate().toString()))
                        .orElse(keys))
                .resolve(broker.folder(), Map.of(), console.environment);
    }

    private WorkerJob job(BrokerEntry.Resolved reached, LoadOrders load, Duration longest) {
        return new WorkerJob(
                new Orders(List.of(Orders.NamedBroker.of(reached.spec().name(), reached)), protocol, load, null),
                options.count(),
                longest,
                List.of());
    }
}
