package org.brokercast.engine.fleet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.model.MachineException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientLimitTest {
    @Test
    void aNarrowRangeOfPortsIsBlamedOnTheMachine(@TempDir Path folder) throws IOException {
        ClientLimit room = ClientLimit.ports(Files.writeString(folder.resolve("range"), "32768\t33767\n"))
                .orElseThrow();

        room.require(900);
        assertThatThrownBy(() -> room.require(1000))
                .isInstanceOf(MachineException.class)
                .hasMessageContainingAll("not the broker", "ip_local_port_range");
    }
}
