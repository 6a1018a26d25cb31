package org.brokercast.app;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;

/**
 * Stands in for a node's kubelet, which would change this machine's kernel settings. It runs each container's command as a
 * process, with folders in the place of volumes, and serves the logs. It cuts every log stream after a while, as a real cluster may.
 */
public final class NodeStandIn implements AutoCloseable {
    private static final String NAME = "stand-in";

    /** More variables for the worker of an index. */
    public final Map<String, Map<String, String>> environments = new ConcurrentHashMap<>();

    private final KubernetesClient client;
    private final Path home;
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Pod> pods = new ConcurrentHashMap<>();
    private final Map<String, Process> workers = new ConcurrentHashMap<>();
    private volatile Duration streamLife = Duration.ofSeconds(8);

    NodeStandIn(KubernetesClient client, Path home) throws Exception {
        this.client = client;
        this.home = home;
        Path launcher = Files.writeString(
                home.resolve("brokercast"),
                "#!/bin/sh\nexec '" + System.getProperty("java.home") + "/bin/java' $JAVA_OPTS -cp '"
                        + System.getProperty("java.class.path") + "' " + Main.class.getName() + " \"$@\"\n");
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls()));
        server.createContext("/containerLogs/", this::serveLog);
        server.setExecutor(threads);
        server.start();
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(NAME)
                        .addToLabels("kubernetes.io/hostname", NAME)
                        .endMetadata()
                        .withNewStatus()
                        .withAllocatable(Map.of(
                                "cpu", new Quantity("8"), "memory", new Quantity("64Gi"), "pods", new Quantity("100")))
                        .addNewAddress("127.0.0.1", "InternalIP")
                        .withNewDaemonEndpoints()
                        .withNewKubeletEndpoint(server.getAddress().getPort())
                        .endDaemonEndpoints()
                        .endStatus()
                        .build())
                .create();
        client.pods().withField("spec.nodeName", NAME).inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {
                pods.put(pod.getMetadata().getName(), pod);
                threads.submit(() -> run(pod));
            }

            @Override
            public void onUpdate(Pod before, Pod pod) {
                pods.put(pod.getMetadata().getName(), pod);
            }

            @Override
            public void onDelete(Pod pod, boolean missed) {
                pods.remove(pod.getMetadata().getName());
            }
        });
    }

    private SSLContext tls() throws Exception {
        Path store = home.resolve("node.p12");
        Cluster.run(new ProcessBuilder(
                System.getProperty("java.home") + "/bin/keytool",
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=node",
                "-storepass",
                "throwaway",
                "-keystore",
                store.toString()));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), "throwaway".toCharArray()), "throwaway".toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    /** A process that is killed, with its children, when its input ends. So it cannot outlive the tests. It gets a process group, and no session, in which Linux would ignore its priorities. */
    static ProcessBuilder bound(List<String> command) {
        List<String> words = new ArrayList<>(List.of(
                "perl",
                "-e",
                "setpgrp; exec @ARGV",
                "sh",
                "-c",
                "exec 3<&0; (read -r _ <&3; kill -9 0) & exec \"$@\" </dev/null",
                "sh"));
        words.addAll(command);
        return new ProcessBuilder(words).redirectErrorStream(true);
    }

    static void kill(Process process) throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }

    public void keepStreamsOpen() {
        streamLife = Duration.ofHours(1);
    }

    /** Sets the clock of a worker's machine ahead. */
    public void setClockAhead(int worker, int seconds) {
        environments.put(Integer.toString(worker), Programs.clockOff("+" + seconds));
    }

    /** The pods whose workers run, by their index. */
    public List<String> running() {
        return workers.keySet().stream()
                .filter(name -> workers.get(name).isAlive())
                .sorted()
                .toList();
    }

    public void killWorker(String pod) throws IOException {
        kill(workers.get(pod));
    }

    private Void run(Pod pod) throws Exception {
        String name = pod.getMetadata().getName();
        Path folder = Files.createDirectory(home.resolve(name));
        for (Volume volume : pod.getSpec().getVolumes()) {
            fill(volume, Files.createDirectory(folder.resolve(volume.getName())));
        }
        List<AutoCloseable> sidecars = new ArrayList<>();
        for (Container sidecar : pod.getSpec().getInitContainers()) {
            sidecars.add(startSidecar(pod, sidecar, folder));
        }
        Process worker =
                builder(pod, pod.getSpec().getContainers().get(0), folder).start();
        workers.put(name, worker);
        report(
                name,
                "Running",
                new ContainerStateBuilder().withNewRunning().endRunning().build());
        for (String signal = ""; !worker.waitFor(20, TimeUnit.MILLISECONDS); ) {
            String now =
                    pods.getOrDefault(name, pod).getMetadata().getAnnotations().getOrDefault("brokercast-signal", "");
            if (!now.equals(signal)) {
                signal = now;
                Documents.writeText(folder.resolve("leader/signal"), signal);
            }
            if (isDeleted(name)) {
                worker.toHandle().destroy();
                worker.waitFor();
            }
        }
        kill(worker);
        for (AutoCloseable sidecar : sidecars) {
            sidecar.close();
        }
        report(
                name,
                worker.exitValue() == 0 ? "Succeeded" : "Failed",
                new ContainerStateBuilder()
                        .withNewTerminated()
                        .withExitCode(worker.exitValue())
                        .endTerminated()
                        .build());
        Cluster.await(() -> isDeleted(name));
        client.pods().withName(name).withGracePeriod(0).delete();
        return null;
    }

    private boolean isDeleted(String name) {
        Pod pod = pods.get(name);
        return pod == null || pod.getMetadata().getDeletionTimestamp() != null;
    }

    private void fill(Volume volume, Path folder) throws Exception {
        for (VolumeProjection source : volume.getProjected() == null
                ? List.<VolumeProjection>of()
                : volume.getProjected().getSources()) {
            for (Map.Entry<String, String> file :
                    secret(source.getSecret().getName()).entrySet()) {
                Files.write(folder.resolve(file.getKey()), Base64.getDecoder().decode(file.getValue()));
            }
        }
    }

    private Map<String, String> secret(String name) throws Exception {
        Cluster.await(() -> client.secrets().withName(name).get() != null);
        return client.secrets().withName(name).get().getData();
    }

    /** Its limit of CPU is a real quota. */
    private AutoCloseable startSidecar(Pod pod, Container container, Path folder) throws Exception {
        Process process = builder(pod, container, folder).start();
        Quantity cores = container.getResources().getLimits().get("cpu");
        Enclosure group = Enclosure.create(null).orElseThrow();
        try {
            group.admit(process.pid());
        } catch (MachineException e) {
            // One that crashes at once may be gone already.
            if (!process.waitFor(1, TimeUnit.SECONDS)) {
                throw e;
            }
        }
        if (cores != null) {
            group.limit(new Cap(100 * cores.getNumericalAmount().doubleValue()));
        }
        Future<?> watching = threads.submit(() -> {
            reportCrash(pod, container, process.waitFor(), folder);
            return null;
        });
        return () -> {
            watching.cancel(true);
            kill(process);
            group.close();
        };
    }

    /** As after the first restart, which has failed too. */
    private void reportCrash(Pod pod, Container container, int exitCode, Path folder) throws IOException {
        ContainerStatus status = new ContainerStatusBuilder()
                .withName(container.getName())
                .withImage("")
                .withImageID("")
                .withReady(false)
                .withRestartCount(1)
                .withNewState()
                .withNewWaiting("back-off", "CrashLoopBackOff")
                .endState()
                .withNewLastState()
                .withNewTerminated()
                .withExitCode(exitCode)
                .withMessage(
                        "FallbackToLogsOnError".equals(container.getTerminationMessagePolicy())
                                ? Files.readString(folder.resolve(container.getName() + ".log"))
                                : null)
                .endTerminated()
                .endLastState()
                .build();
        report(pod.getMetadata().getName(), Map.of("initContainerStatuses", List.of(status)));
    }

    private ProcessBuilder builder(Pod pod, Container container, Path folder) throws Exception {
        UnaryOperator<String> located = text -> {
            String result = text;
            for (VolumeMount mount : container.getVolumeMounts()) {
                Path real = folder.resolve(mount.getName()).resolve(Objects.requireNonNullElse(mount.getSubPath(), ""));
                result = result.replaceAll(
                        "(?<=^|=)" + Pattern.quote(mount.getMountPath()), Matcher.quoteReplacement(real.toString()));
            }
            return result.replace("$$", "$");
        };
        ProcessBuilder builder = bound((container.getCommand().isEmpty() ? container.getArgs() : container.getCommand())
                .stream().map(located).toList());
        String index = pod.getMetadata().getAnnotations().get("batch.kubernetes.io/job-completion-index");
        for (EnvVar variable : container.getEnv()) {
            SecretKeySelector key = variable.getValueFrom() == null
                    ? null
                    : variable.getValueFrom().getSecretKeyRef();
            builder.environment()
                    .put(
                            variable.getName(),
                            key != null
                                    ? new String(
                                            Base64.getDecoder()
                                                    .decode(secret(key.getName())
                                                            .get(key.getKey())),
                                            StandardCharsets.UTF_8)
                                    : variable.getValue() == null ? index : located.apply(variable.getValue()));
        }
        builder.environment().put("PATH", home + ":" + System.getenv("PATH") + ":/usr/sbin");
        builder.environment().putAll(environments.getOrDefault(index, Map.of()));
        return builder.directory(
                        container.getWorkingDir() == null
                                ? folder.toFile()
                                : new File(located.apply(container.getWorkingDir())))
                .redirectOutput(folder.resolve(container.getName() + ".log").toFile());
    }

    private void report(String name, String phase, ContainerState state) {
        ContainerStatus status = new ContainerStatusBuilder()
                .withName("worker")
                .withImage("")
                .withImageID("")
                .withReady(false)
                .withRestartCount(0)
                .withState(state)
                .build();
        report(name, Map.of("phase", phase, "containerStatuses", List.of(status)));
    }

    private void report(String name, Map<String, Object> status) {
        client.pods()
                .withName(name)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), Serialization.asJson(Map.of("status", status)));
    }

    private void serveLog(HttpExchange exchange) throws IOException {
        String name = exchange.getRequestURI().getPath().split("/")[3];
        exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
        Countdown life = new Countdown(streamLife);
        try (exchange;
                InputStream log = Files.newInputStream(home.resolve(name).resolve("worker.log"))) {
            for (boolean more = true; more; LockSupport.parkNanos(5_000_000)) {
                more = exchange.getRequestURI().getQuery().contains("follow=true")
                        && workers.get(name).isAlive()
                        && !life.expired();
                log.transferTo(exchange.getResponseBody());
                exchange.getResponseBody().flush();
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.stop(0);
        for (Process worker : workers.values()) {
            kill(worker);
        }
        threads.shutdownNow();
    }
}
