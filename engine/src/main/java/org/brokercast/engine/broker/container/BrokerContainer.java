package org.brokercast.engine.broker.container;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.HealthCheck;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import com.github.dockerjava.api.model.Ulimit;
import java.util.List;
import java.util.Objects;
import org.brokercast.engine.broker.Placeholders;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.StartupCheckStrategy;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;

/** Tells Testcontainers how to create a {@link ContainerSpec}. It waits for nothing: readiness is a CONNACK. */
final class BrokerContainer extends GenericContainer<BrokerContainer> {
    /** A regular file that the image's user may rewrite, as VerneMQ's start script does. */
    private static final int FILE_MODE = 0100666;

    BrokerContainer(ContainerSpec spec, Placeholders placeholders, String containerName, long mostOpenFiles) {
        super(DockerImageName.parse(spec.image()));
        withImagePullPolicy(image -> false);
        withEnv(placeholders.fill(spec.env()));
        placeholders
                .fill(spec.files())
                .forEach((path, text) -> withCopyToContainer(Transferable.of(text, FILE_MODE), path));
        if (!spec.command().isEmpty()) {
            withCommand(placeholders.fill(spec.command()).toArray(String[]::new));
        }
        if (spec.mappedPort() == null) {
            withNetworkMode("host");
        }
        withCreateContainerCmdModifier(create -> describe(
                create.withName(containerName),
                spec,
                placeholders.port(),
                Math.min(ImageStart.OPEN_FILES, mostOpenFiles)));
        withStartupCheckStrategy(new StartupCheckStrategy() {
            @Override
            public StartupStatus checkStartupState(DockerClient client, String id) {
                return StartupStatus.SUCCESSFUL;
            }
        });
    }

    private static void describe(CreateContainerCmd create, ContainerSpec spec, int hostPort, long openFiles) {
        // A health check would run inside the broker's quota.
        create.withHealthcheck(new HealthCheck().withTest(List.of("NONE")));
        HostConfig host = Objects.requireNonNull(create.getHostConfig());
        host.withUlimits(List.of(new Ulimit("nofile", openFiles, openFiles))).withPublishAllPorts(false);
        if (spec.memoryBytes() != null) {
            host.withMemory(spec.memoryBytes()).withMemorySwap(spec.memoryBytes());
        }
        if (spec.mappedPort() != null) {
            ExposedPort inside = ExposedPort.tcp(spec.mappedPort());
            create.withExposedPorts(inside);
            host.withPortBindings(new PortBinding(Ports.Binding.bindIpAndPort("127.0.0.1", hostPort), inside));
        }
    }

    @Override
    protected void waitUntilContainerStarted() {}
}
