package org.brokercast.app.option;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.app.console.Console;
import org.brokercast.app.kubernetes.KubernetesWorkers;
import org.brokercast.app.kubernetes.Manifests;
import org.brokercast.app.worker.LocalWorkers;
import org.brokercast.app.worker.WorkerJob;
import org.brokercast.engine.broker.catalog.LaunchKeys;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.engine.workers.Workers;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many workers there are, and where they run. */
public final class WorkerOptions {
    private static final int MOST_WORKERS = 1000;
    private static final Duration START_TIME = Duration.ofMinutes(3);
    private static final int API_RETRIES = 3;

    /** Where workers run. */
    enum Site {
        LOCAL,
        KUBERNETES
    }

    @Option(names = "--workers", paramLabel = "N", description = "Share the work among so many workers (default: 1).")
    @Nullable
    Integer workers;

    @Option(
            names = "--on",
            paramLabel = "local|kubernetes",
            description = "Run them as processes here, or as the pods of a Job (default: local).")
    @Nullable
    Site site;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Brokercast's image in a registry of the cluster, as docker/Dockerfile makes it.")
    @Nullable
    String image;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The context of your kubeconfig (default: its current one).")
    @Nullable
    String context;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "The namespace of the Job (default: the context's).")
    @Nullable
    String namespace;

    @Option(
            names = "--worker-cpu",
            paramLabel = "CORES",
            description = "The cores that each pod asks for (default: 1).")
    @Nullable
    Double cores;

    @Option(
            names = "--worker-memory",
            paramLabel = "SIZE",
            description = "The memory of each pod's worker (default: 2g).")
    @Nullable
    String memory;

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            description = "How long a worker may take to start before the others go on without it (default: 3m).")
    @Nullable
    Duration startTime;

    private boolean announced;

    /** Whether there are to be any workers. Refuses options that contradict each other. */
    public boolean wanted() {
        InputException.require(
                workers == null || (workers >= 1 && workers <= MOST_WORKERS),
                "--workers must lie between 1 and " + MOST_WORKERS + ".");
        InputException.require(
                onKubernetes()
                        || Stream.of(image, context, namespace, cores, memory).allMatch(Objects::isNull),
                "--image, --context, --namespace, --worker-cpu and --worker-memory go with --on kubernetes.");
        InputException.require(
                !onKubernetes() || image != null,
                "--on kubernetes needs --image, Brokercast's image in a registry that the cluster can reach. docker/Dockerfile makes it.");
        InputException.require(
                cores() >= 0.01 && cores() <= 1024, "--worker-cpu is a number of cores, such as 1 or 0.5.");
        return workers != null || site != null;
    }

    public boolean onKubernetes() {
        return site == Site.KUBERNETES;
    }

    public int count() {
        return Objects.requireNonNullElse(workers, 1);
    }

    /** What each pod asks for. */
    public double cores() {
        return Objects.requireNonNullElse(cores, 1.0);
    }

    public Duration startTime() {
        return Objects.requireNonNullElse(startTime, START_TIME);
    }

    public Workers start(WorkerJob job, WorkerLogs logs, Console console) {
        if (!onKubernetes()) {
            return new LocalWorkers(job, console.environment, logs);
        }
        Manifests manifests = manifests(job, console);
        Config config = config();
        if (!announced) {
            announced = true;
            console.note("Starting " + Units.counted(job.count(), "worker") + " in " + place(config) + ".");
        }
        return new KubernetesWorkers(KubernetesWorkers.clientFor(config), manifests, logs, console);
    }

    /** Prints what would be made, and asks the cluster nothing. */
    public void show(WorkerJob job, boolean json, Console console) {
        Manifests manifests = manifests(job, console);
        List<HasMetadata> all = Stream.<HasMetadata>concat(Stream.of(manifests.job()), manifests.secrets(null).stream())
                .toList();
        console.note("This would be made in " + place(config()) + ". The values of the Secrets are left out.");
        console.result(
                json,
                Map.of("manifests", all),
                all.stream().map(Serialization::asYaml).collect(Collectors.joining()));
    }

    private Manifests manifests(WorkerJob job, Console console) {
        return new Manifests(
                job,
                new Manifests.PodSettings(
                        Objects.requireNonNull(image),
                        cores(),
                        LaunchKeys.bytes(Objects.requireNonNullElse(memory, "2g"))),
                console.environment);
    }

    private static String place(Config config) {
        return "the namespace " + config.getNamespace() + " of "
                + (config.getCurrentContext() == null
                        ? "the cluster"
                        : "the context " + config.getCurrentContext().getName())
                + " (" + config.getMasterUrl() + ")";
    }

    /** The client would fall back to the current context for one that it does not know, which may be another cluster. */
    private Config config() {
        Config config;
        try {
            config = Config.autoConfigure(context);
        } catch (RuntimeException e) {
            throw new InputException(
                    "Your kubeconfig cannot be used ("
                            + ExceptionUtils.getRootCause(e).getClass().getSimpleName()
                            + "). Try it with 'kubectl version'.",
                    e);
        }
        List<String> known = Objects.requireNonNullElse(config.getContexts(), List.<NamedContext>of()).stream()
                .map(NamedContext::getName)
                .toList();
        InputException.require(
                context == null || known.contains(context),
                "Your kubeconfig has no context '" + context + "'. It has " + known + ".");
        config.setNamespace(Stream.of(namespace, config.getNamespace(), "default")
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow());
        config.setRequestRetryBackoffLimit(API_RETRIES);
        return config;
    }
}
