package org.brokercast.engine.broker.container;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.command.SyncDockerCmd;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.api.model.Info;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.BrokerInfo;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.dockerclient.DockerClientProviderStrategy;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.ImageNameSubstitutor;

/** The Docker engine that Testcontainers finds. */
public record DockerEngine(DockerClient client) {
    /** Podman closes an idle connection, and the client finds that out only by a call that fails. */
    static final int TRIES = 4;

    private static final int QUOTED_CHARACTERS = 400;

    private static @Nullable DockerClient shared;

    /** Testcontainers' own client would fetch and start its reaper, also for a mere question. */
    private static synchronized DockerClient sharedClient() {
        if (shared == null) {
            shared = DockerClientProviderStrategy.getClientForConfig(
                    DockerClientFactory.instance().getTransportConfig());
        }
        return shared;
    }

    public static DockerEngine connect() {
        DockerEngine engine;
        try {
            engine = new DockerEngine(sharedClient());
        } catch (RuntimeException e) {
            throw new MachineException(whyNoneAnswers(), e);
        }
        if (!engine.address().matches("(unix|npipe):.*|\\w+://(localhost|127\\.[\\d.]+|\\[::1])(:.*)?")) {
            throw new MachineException(
                    "The Docker engine runs on another machine, whose loopback we cannot reach, so start the broker there yourself and give its URL.");
        }
        return engine;
    }

    private static String whyNoneAnswers() {
        Path socket = Path.of(Objects.requireNonNullElse(System.getenv("DOCKER_HOST"), "unix:///var/run/docker.sock")
                .replaceFirst("^unix://", ""));
        return Files.exists(socket) && !Files.isWritable(socket)
                ? "Your user may not open the Docker engine's socket, " + socket
                        + ". Join the group docker, which is as powerful as root, and log in again:\n  sudo usermod -aG docker \"$(id -un)\""
                : "No Docker engine answers, so start Docker or set DOCKER_HOST, or use "
                        + Setting.BROKER.at("embedded") + " or mosquitto.";
    }

    /** Makes a call that may be repeated, again where it got no answer at all. */
    static void insist(SyncDockerCmd<?> call) {
        for (int tries = TRIES; ; tries--) {
            try {
                call.exec();
                return;
            } catch (RuntimeException e) {
                if (e instanceof DockerException || tries == 1) {
                    throw e;
                }
            }
        }
    }

    /** Its address, as the docker command takes it. */
    String address() {
        return DockerClientFactory.instance()
                .getTransportConfig()
                .getDockerHost()
                .toString();
    }

    /** Its name and version. */
    public String product() {
        return (podman() ? "Podman " : "Docker ") + client.versionCmd().exec().getVersion();
    }

    private boolean podman() {
        return String.valueOf(client.versionCmd().exec().getComponents()).contains("Podman");
    }

    /** Podman 4 says so in a field of its own. */
    public boolean rootless() {
        Info info = client.infoCmd().exec();
        return String.valueOf(info.getSecurityOptions()).contains("name=rootless")
                || Boolean.TRUE.equals(info.getRawValues().get("Rootless"));
    }

    /** Whether its containers share this machine's network when asked to. Docker Desktop's run in a virtual machine, and rootless Docker's in a network of its own. */
    public boolean sharesOurNetwork() {
        return !String.valueOf(client.infoCmd().exec().getOperatingSystem()).contains("Docker Desktop")
                && (!rootless() || podman());
    }

    /** Podman says no even where it can. Without root, it can where the user can. */
    public boolean appliesQuotas() {
        return podman()
                ? !rootless() || !SystemUtils.IS_OS_LINUX || Enclosure.available()
                : !Boolean.FALSE.equals(client.infoCmd().exec().getCpuCfsQuota());
    }

    public String quotaRemedy() {
        return rootless() && SystemUtils.IS_OS_LINUX && !Enclosure.available()
                ? Enclosure.remedy()
                : "Use Docker, or Podman 5.1 or later, on a kernel with the cpu controller, or run with "
                        + Setting.CPU.at("none") + ".";
    }

    /** Finds an image, and fetches it if that is needed and allowed. It goes by the name that Testcontainers will run, such as a mirror's. */
    public BrokerInfo.Image image(String name, boolean pull, Progress progress) {
        DockerImageName asked = DockerImageName.parse(name);
        DockerImageName run = ImageNameSubstitutor.instance().apply(asked);
        return find(run.equals(asked) ? name : run.asCanonicalNameString(), pull, progress);
    }

    private BrokerInfo.Image find(String name, boolean pull, Progress progress) {
        try {
            InspectImageResponse found = client.inspectImageCmd(name).exec();
            List<String> digests = Objects.requireNonNullElse(found.getRepoDigests(), List.of());
            String digest = digests.isEmpty() ? String.valueOf(found.getId()) : digests.get(0);
            return new BrokerInfo.Image(name, digest.replaceAll(".*@", ""));
        } catch (NotFoundException e) {
            if (!pull) {
                throw new MachineException(
                        "The image " + name + " is not on this machine, so run 'docker pull " + name
                                + "' or name another image.",
                        e);
            }
        } catch (RuntimeException e) {
            throw new MachineException(
                    "The Docker engine cannot look up " + name + " (" + quote(e) + "), so check that name.", e);
        }
        progress.note("Pulling " + name + "...");
        try {
            DockerImageName parsed = DockerImageName.parse(name);
            client.pullImageCmd(parsed.getUnversionedPart())
                    .withTag(parsed.getVersionPart())
                    .exec(new ResultCallback.Adapter<>())
                    .awaitCompletion();
        } catch (RuntimeException e) {
            throw new MachineException(
                    "The image " + name + " is not on this machine and cannot be pulled (" + quote(e)
                            + "), so check its name and try 'docker pull " + name + "'.",
                    e);
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
        return find(name, false, progress);
    }

    /** The engine's reason, on one short line. */
    static String quote(Exception problem) {
        String reason = String.valueOf(ExceptionUtils.getRootCause(problem).getMessage())
                .replaceAll("\\s+", " ")
                .strip();
        return reason.substring(0, Math.min(reason.length(), QUOTED_CHARACTERS));
    }
}
