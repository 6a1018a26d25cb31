package org.brokercast.bench.broker;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.exception.NotFoundException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.BrokerInfo;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.utility.DockerImageName;

/** The Docker engine that Testcontainers finds. */
record DockerEngine(DockerClient client) {
    private static final int QUOTED_CHARACTERS = 200;

    static DockerEngine connect() {
        DockerEngine engine;
        try {
            engine = new DockerEngine(DockerClientFactory.instance().client());
        } catch (RuntimeException e) {
            throw new MachineException(
                    "No Docker engine answers, so start Docker or set DOCKER_HOST, or use --broker embedded or mosquitto.",
                    e);
        }
        if (!engine.address().matches("(unix|npipe):.*|\\w+://(localhost|127\\.[\\d.]+|\\[::1])(:.*)?")) {
            throw new MachineException(
                    "The Docker engine runs on another machine, whose loopback we cannot reach, so start the broker there yourself and give its URL.");
        }
        return engine;
    }

    /** Its address, as the docker command takes it. */
    String address() {
        return DockerClientFactory.instance()
                .getTransportConfig()
                .getDockerHost()
                .toString();
    }

    /** Whether its containers share this machine's network when asked to. Docker Desktop's run in a virtual machine. */
    boolean sharesOurNetwork() {
        return !String.valueOf(client.infoCmd().exec().getOperatingSystem()).contains("Docker Desktop");
    }

    boolean appliesQuotas() {
        return !Boolean.FALSE.equals(client.infoCmd().exec().getCpuCfsQuota());
    }

    /** Finds an image, and fetches it if that is needed and allowed. */
    BrokerInfo.Image image(String name, boolean pull, Progress progress) {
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
        return image(name, false, progress);
    }

    /** The engine's reason, on one short line. */
    static String quote(Exception problem) {
        String reason = String.valueOf(ExceptionUtils.getRootCause(problem).getMessage())
                .replaceAll("\\s+", " ")
                .strip();
        return reason.substring(0, Math.min(reason.length(), QUOTED_CHARACTERS));
    }
}
