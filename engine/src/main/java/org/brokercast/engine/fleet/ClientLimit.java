package org.brokercast.engine.fleet;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Scanner;
import org.brokercast.model.MachineException;
import org.brokercast.model.workload.Profile;

/** How many clients this machine has room for, and what sets that limit. */
public record ClientLimit(int clients, String limit) {
    private static final int SPARE = 64;
    private static final Path PORT_RANGE = Path.of("/proc/sys/net/ipv4/ip_local_port_range");

    public static ClientLimit here() {
        ClientLimit files = ofFiles(Profile.MAX_CLIENTS);
        return ofPorts().filter(ports -> ports.clients < files.clients).orElse(files);
    }

    /** Where the system tells its range of local ports. */
    public static Optional<ClientLimit> ofPorts() {
        return ports(PORT_RANGE);
    }

    /** For a load, whose source addresses lift the limit of ports. */
    public static ClientLimit ofFiles() {
        return ofFiles(Profile.MAX_LOAD_CLIENTS);
    }

    private static ClientLimit ofFiles(int most) {
        return new ClientLimit(
                ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                        ? (int) Math.min(
                                most, system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() - SPARE)
                        : most,
                "open files. Raise 'ulimit -n'");
    }

    static Optional<ClientLimit> ports(Path range) {
        try (Scanner numbers = new Scanner(Files.newBufferedReader(range))) {
            int first = numbers.nextInt();
            return Optional.of(new ClientLimit(
                    numbers.nextInt() - first + 1 - SPARE,
                    "local ports. Widen the sysctl net.ipv4.ip_local_port_range"));
        } catch (IOException | NoSuchElementException e) {
            return Optional.empty();
        }
    }

    public void require(int wanted) {
        if (wanted > clients) {
            throw new MachineException("This machine, and not the broker, limits the run to " + clients
                    + " clients, and " + wanted + " are asked for. It lacks " + limit + ", or use fewer clients.");
        }
    }
}
