package org.brokercast.app.kubernetes;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.ScalableResource;
import io.fabric8.kubernetes.client.dsl.TimeTailPrettyLoggable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.app.worker.SidecarNews;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.engine.workers.Workers;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/** Workers as the pods of one Indexed Job. We read their logs, and signal through an annotation that each sees as a file. */
public final class KubernetesWorkers implements Workers {
    private static final int SIGNALLING_THREADS = 16;
    private static final int SIGNAL_TRIES = 3;
    private static final Duration PAUSE = Duration.ofMillis(300);

    /** A broken log is read again from this long before the break. */
    private static final int OVERLAP_SECONDS = 30;

    /** Within the time that Ctrl-C leaves us. */
    private static final Duration REMOVAL_TIME = Duration.ofSeconds(25);

    private final KubernetesClient client;
    private final String name;
    private final WorkerLogs logs;
    private final Progress progress;
    private final Map<Integer, PodState> pods = new ConcurrentHashMap<>();
    private final Set<Integer> followed = ConcurrentHashMap.newKeySet();
    private final Map<Integer, String> problems = new ConcurrentHashMap<>();
    private final Map<Integer, String> signals = new ConcurrentHashMap<>();
    private final ExecutorService readers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("brokercast-logs", true));
    private final ExecutorService signallers =
            Executors.newFixedThreadPool(SIGNALLING_THREADS, new DefaultThreadFactory("brokercast-signals", true));
    private volatile boolean closed;
    private boolean made;

    /** Takes the client over. The Job comes first, so that no Secret is ever without an owner that removes it. */
    public KubernetesWorkers(KubernetesClient client, Manifests manifests, WorkerLogs logs, Progress progress) {
        this.client = client;
        this.name = manifests.name;
        this.logs = logs;
        this.progress = progress;
        try {
            client.pods().withLabel(Manifests.RUN_LABEL, name).inform(new PodWatcher());
            requireLog(name);
            made = true;
            Job job = client.resource(manifests.job()).create();
            manifests.secrets(job).forEach(secret -> client.resource(secret).create());
        } catch (KubernetesClientException e) {
            boolean interrupted = Thread.interrupted();
            close();
            if (interrupted) {
                throw new CancellationException("interrupted");
            }
            throw new MachineException(refusal(e), e);
        }
    }

    /** Each log is a stream that stays open. HTTP/2 would put them all on one connection, on which the API server allows 100. */
    public static KubernetesClient clientFor(Config config) {
        config.setHttp2Disable(true);
        return new KubernetesClientBuilder().withConfig(config).build();
    }

    private String refusal(KubernetesClientException problem) {
        Optional<KubernetesClientException> answered = ExceptionUtils.getThrowableList(problem).stream()
                .filter(KubernetesClientException.class::isInstance)
                .map(KubernetesClientException.class::cast)
                .filter(cause -> cause.getStatus() != null)
                .findFirst();
        return answered.map(cause -> "Kubernetes refused: " + cause.getStatus().getMessage()
                        + (cause.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                                ? ". The role that it takes is in src/examples/rbac.yaml."
                                : ". Check --context and --namespace."))
                .orElse("The cluster at " + client.getMasterUrl() + " cannot be reached ("
                        + ExceptionUtils.getRootCauseMessage(problem) + "). Check your kubeconfig, or give --context.");
    }

    private final class PodWatcher implements ResourceEventHandler<Pod> {
        @Override
        public void onAdd(Pod pod) {
            PodState state = new PodState(pod);
            pods.put(state.worker(), state);
            state.removal().ifPresent(cause -> logs.ended(state.worker(), cause));
            if (state.hasLog() && followed.add(state.worker()) && !closed) {
                readers.execute(() -> follow(state.worker()));
            }
            SidecarNews sidecars = state.sidecars();
            String news = Documents.toTree(sidecars).toString();
            if (!sidecars.endings().isEmpty()
                    && state.end().isEmpty()
                    && !news.equals(signals.get(state.worker()))
                    && !closed) {
                signal(state.worker(), news);
            }
        }

        @Override
        public void onUpdate(Pod before, Pod pod) {
            onAdd(pod);
        }

        @Override
        public void onDelete(Pod pod, boolean missed) {
            logs.ended(new PodState(pod).worker(), new PodState(pod).removal().orElse("its pod was deleted"));
        }
    }

    private PodState stateOf(int worker) {
        return Objects.requireNonNull(pods.get(worker));
    }

    private PodResource podOf(int worker) {
        return client.pods().withName(stateOf(worker).pod().getMetadata().getName());
    }

    /** Throws where a pod's log is refused, and not where the pod is absent. The client's watch would take a refusal for the log. */
    private void requireLog(String pod) {
        client.raw("/api/v1/namespaces/" + client.getNamespace() + "/pods/" + pod + "/log?limitBytes=1&container="
                + Manifests.WORKER);
    }

    private LogWatch watchLog(int worker, @Nullable Countdown sinceBreak) {
        requireLog(stateOf(worker).pod().getMetadata().getName());
        TimeTailPrettyLoggable log = podOf(worker).inContainer(Manifests.WORKER);
        return (sinceBreak == null
                        ? log
                        : log.sinceSeconds(
                                OVERLAP_SECONDS + (int) sinceBreak.spent().toSeconds()))
                .withReadyWaitTimeout(0)
                .watchLog();
    }

    /** The API server may cut a stream at any time, so the log is whole only if the container had ended before it was opened. */
    private void follow(int worker) {
        for (Countdown sinceBreak = null; !closed; LockSupport.parkNanos(PAUSE.toNanos())) {
            Optional<String> end = stateOf(worker).end();
            try (LogWatch watch = watchLog(worker, sinceBreak)) {
                logs.read(worker, new InputStreamReader(watch.getOutput(), StandardCharsets.UTF_8));
                sinceBreak = new Countdown(Duration.ZERO);
            } catch (IOException | KubernetesClientException e) {
                problems.put(worker, "its log cannot be read: " + ExceptionUtils.getRootCauseMessage(e));
            }
            if (end.isPresent()) {
                logs.ended(worker, end.get());
                return;
            }
        }
    }

    /** Signals may overtake each other on the way, so each try sends the latest. */
    @Override
    public void signal(int worker, String text) {
        signals.put(worker, text);
        signallers.execute(() -> {
            for (int tries = 1; !closed; tries++) {
                try {
                    podOf(worker)
                            .patch(
                                    PatchContext.of(PatchType.JSON_MERGE),
                                    Documents.toJson(Map.of(
                                            "metadata",
                                            Map.of(
                                                    "annotations",
                                                    Map.of(Manifests.SIGNAL, signals.getOrDefault(worker, text))))));
                    return;
                } catch (KubernetesClientException e) {
                    if (tries == SIGNAL_TRIES) {
                        logs.ended(worker, "it could not be sent a signal. " + refusal(e));
                        return;
                    }
                }
            }
        });
    }

    @Override
    public Optional<String> obstacle(int worker) {
        PodState state = pods.get(worker);
        return state == null
                ? Optional.of("no pod was made for it, as when a quota or a policy of the namespace forbids that")
                : state.obstacle().or(() -> Optional.ofNullable(problems.get(worker)));
    }

    /** The Job stays until its pods have gone, and takes its Secrets with it. */
    @Override
    public void close() {
        closed = true;
        boolean interrupted = Thread.interrupted();
        try (client) {
            if (made) {
                remove();
            }
        } catch (KubernetesClientException e) {
            progress.warn(
                    "The Job " + name + " may be left in the cluster, until its deadline removes it. " + refusal(e));
        } finally {
            readers.shutdownNow();
            signallers.shutdownNow();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void remove() {
        ScalableResource<Job> job = client.batch().v1().jobs().withName(name);
        job.withPropagationPolicy(DeletionPropagation.FOREGROUND).delete();
        for (Countdown time = new Countdown(REMOVAL_TIME); job.get() != null; LockSupport.parkNanos(PAUSE.toNanos())) {
            if (time.expired()) {
                progress.note("Kubernetes is still removing the Job " + name + ".");
                return;
            }
        }
    }
}
