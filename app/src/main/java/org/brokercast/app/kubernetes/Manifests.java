package org.brokercast.app.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.VolumeProjectionBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.brokercast.app.worker.WorkerCommand;
import org.brokercast.app.worker.WorkerJob;
import org.brokercast.engine.broker.sidecar.Sidecar;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** The Job of some workers, and the Secrets that carry their orders, files and passwords. */
public final class Manifests {
    static final String WORKER = "worker";
    static final String RUN_LABEL = "brokercast-run";
    static final String SIGNAL = "brokercast-signal";

    /** The user of the image that {@code docker/Dockerfile} makes. */
    private static final long USER = 10_001;

    /** Kubernetes allows a Secret 1 MiB. */
    private static final int SECRET_BYTES = 900_000;

    private static final int MOST_SECRETS = 64;

    private static final long USUAL_BROKER_BYTES = 512L << 20;

    // The volumes of job.yaml, each of which is mounted under its own name.
    private static final String PARCEL = "parcel";
    private static final String UNPACKED = "unpacked";
    private static final String SCRATCH = "scratch";
    private static final String LEADER = "leader";

    final String name = "brokercast-" + RunName.random();
    private final WorkerJob job;
    private final PodSettings pods;
    private final List<Map<String, byte[]>> secrets = new ArrayList<>(List.of(new TreeMap<>()));
    private final Job made;

    /** What the user has said of the workers' pods. */
    public record PodSettings(String image, double cores, long memoryBytes) {}

    public Manifests(WorkerJob job, PodSettings pods, Map<String, String> environment) {
        this.job = job;
        this.pods = pods;
        Parcel parcel = new Parcel(job.orders(), environment);
        secrets.get(0).put(WorkerCommand.ORDERS, parcel.orders().getBytes(StandardCharsets.UTF_8));
        byte[] archive = parcel.archive();
        InputException.require(
                archive.length <= (MOST_SECRETS - 1) * SECRET_BYTES,
                "The logins and certificates take " + (archive.length >> 20)
                        + " MB when packed, and Secrets can carry 54 MB. Let clients share a login, or use fewer.");
        for (int from = 0; from < archive.length; from += SECRET_BYTES) {
            secrets.add(Map.of(
                    WorkerCommand.part(secrets.size()),
                    Arrays.copyOfRange(archive, from, Math.min(archive.length, from + SECRET_BYTES))));
        }
        made = job(
                worker(parcel.variables()),
                IntStream.range(0, job.sidecars().size())
                        .mapToObj(this::sidecar)
                        .toList());
        InputException.require(
                secrets.get(0).values().stream()
                                .mapToLong(value -> value.length)
                                .sum()
                        <= SECRET_BYTES,
                "The profile and the brokers' configurations are too large for a Secret. Shorten the payload's template, or use fewer brokers.");
    }

    public Job job() {
        return made;
    }

    /** They belong to the Job, and go with it. Without one, their values are left out. */
    public List<Secret> secrets(@Nullable Job owner) {
        return IntStream.range(0, secrets.size())
                .mapToObj(i -> {
                    Map<String, String> data = new TreeMap<>();
                    secrets.get(i)
                            .forEach((key, value) -> data.put(
                                    key,
                                    owner == null
                                            ? "(left out)"
                                            : Base64.getEncoder().encodeToString(value)));
                    SecretBuilder secret = new SecretBuilder()
                            .withMetadata(metadata(name + "-" + i))
                            .withImmutable(true)
                            .withData(data);
                    return owner == null
                            ? secret.build()
                            : secret.editMetadata()
                                    .addNewOwnerReference()
                                    .withApiVersion(owner.getApiVersion())
                                    .withKind(owner.getKind())
                                    .withName(name)
                                    .withUid(owner.getMetadata().getUid())
                                    .endOwnerReference()
                                    .endMetadata()
                                    .build();
                })
                .toList();
    }

    private ObjectMeta metadata(@Nullable String objectName) {
        return new ObjectMetaBuilder()
                .withName(objectName)
                .addToLabels("app.kubernetes.io/name", "brokercast")
                .addToLabels(RUN_LABEL, name)
                .build();
    }

    private Job job(Container worker, List<Container> sidecars) {
        Map<String, Object> values = Map.of(
                "name",
                name,
                "label",
                RUN_LABEL,
                "signal",
                SIGNAL,
                "user",
                USER,
                "workers",
                job.count(),
                "seconds",
                job.longest().toSeconds());
        Job filled = Serialization.unmarshal(
                StringSubstitutor.replace(Documents.resource(Manifests.class, "job.yaml"), values), Job.class);
        filled.setMetadata(metadata(name));
        filled.getSpec().getTemplate().setMetadata(metadata(null));
        PodSpec pod = filled.getSpec().getTemplate().getSpec();
        pod.setShareProcessNamespace(job.sidecars().stream().anyMatch(sidecar -> sidecar.image() == null));
        pod.setInitContainers(sidecars);
        pod.setContainers(List.of(worker));
        pod.getVolumes()
                .get(0)
                .getProjected()
                .setSources(IntStream.range(0, secrets.size())
                        .mapToObj(i -> new VolumeProjectionBuilder()
                                .withNewSecret()
                                .withName(name + "-" + i)
                                .endSecret()
                                .build())
                        .toList());
        return filled;
    }

    /** A limit of CPU would stall the generator, so it has none. */
    private Container worker(Map<String, String> variables) {
        return container(WORKER, pods.image(), pods.cores(), Cap.NONE, pods.memoryBytes(), true)
                .withCommand(
                        "brokercast",
                        WorkerCommand.NAME,
                        "--parcel",
                        "/" + PARCEL,
                        "--signal",
                        "/" + LEADER + "/signal")
                .withWorkingDir("/" + UNPACKED)
                .addNewEnv()
                .withName("JAVA_OPTS")
                .withValue(String.join(" ", WorkerCommand.JAVA_OPTIONS)
                        + " -XX:MaxRAMPercentage=60 -XX:-UsePerfData -Djava.io.tmpdir=/" + SCRATCH + " -Duser.home=/"
                        + SCRATCH)
                .endEnv()
                .addAllToEnv(fromSecret(variables))
                .withVolumeMounts(mounts(PARCEL, UNPACKED, SCRATCH, LEADER))
                .editSecurityContext()
                .withReadOnlyRootFilesystem(true)
                .endSecurityContext()
                .build();
    }

    /** As an init container that is always restarted, it runs beside the worker and ends with it. */
    private Container sidecar(int number) {
        Sidecar sidecar = job.sidecars().get(number);
        ContainerBuilder container = container(
                        WorkerCommand.sidecar(number),
                        Objects.requireNonNullElse(sidecar.image(), pods.image()),
                        sidecar.cap().limits() ? sidecar.cap().percent() / 100 : 1,
                        sidecar.cap(),
                        Objects.requireNonNullElse(sidecar.memoryBytes(), USUAL_BROKER_BYTES),
                        sidecar.memoryBytes() != null)
                .withRestartPolicy("Always");
        if (sidecar.image() == null) {
            return container
                    .withCommand(literal(
                            List.of("sh", "-c", Sidecar.WAITING, "/" + SCRATCH + "/" + WorkerCommand.sidecar(number))))
                    .withVolumeMounts(mounts(UNPACKED, SCRATCH))
                    .build();
        }
        sidecar.files()
                .forEach((path, text) -> container
                        .addNewVolumeMount()
                        .withName(PARCEL)
                        .withMountPath(path)
                        .withSubPath(keep(text))
                        .endVolumeMount());
        return container
                .withArgs(literal(sidecar.arguments()))
                .withEnv(fromSecret(sidecar.env()))
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .editSecurityContext()
                .withRunAsUser(sidecar.user() == 0 ? USER : sidecar.user())
                // An image whose user has no name, as HiveMQ's, writes its folders through this group.
                .withRunAsGroup(0L)
                .endSecurityContext()
                .build();
    }

    private static ContainerBuilder container(
            String containerName, String image, double cores, Cap cap, long memoryBytes, boolean limitsMemory) {
        Map<String, Quantity> requests = Map.of(
                "cpu",
                new Quantity(Math.round(1000 * cores) + "m"),
                "memory",
                new Quantity((memoryBytes >> 20) + "Mi"));
        Map<String, Quantity> limits = new TreeMap<>(requests);
        limits.keySet().removeIf(resource -> resource.equals("cpu") ? !cap.limits() : !limitsMemory);
        return new ContainerBuilder()
                .withName(containerName)
                .withImage(image)
                .withNewResources()
                .withRequests(new TreeMap<>(requests))
                .withLimits(limits)
                .endResources()
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext();
    }

    private static List<VolumeMount> mounts(String... volumes) {
        return Stream.of(volumes)
                .map(volume -> new VolumeMountBuilder()
                        .withName(volume)
                        .withMountPath("/" + volume)
                        .build())
                .toList();
    }

    /** Kubernetes would expand {@code $(NAME)}, and turns two dollars into one. */
    private static List<String> literal(List<String> words) {
        return words.stream().map(word -> word.replace("$", "$$")).toList();
    }

    private List<EnvVar> fromSecret(Map<String, String> variables) {
        return variables.entrySet().stream()
                .map(variable -> new EnvVarBuilder()
                        .withName(variable.getKey())
                        .withNewValueFrom()
                        .withNewSecretKeyRef()
                        .withName(name + "-0")
                        .withKey(keep(variable.getValue()))
                        .endSecretKeyRef()
                        .endValueFrom()
                        .build())
                .toList();
    }

    /** Puts a text into the first Secret, and returns its key. */
    private String keep(String text) {
        String key = "text-" + secrets.get(0).size();
        secrets.get(0).put(key, text.getBytes(StandardCharsets.UTF_8));
        return key;
    }
}
