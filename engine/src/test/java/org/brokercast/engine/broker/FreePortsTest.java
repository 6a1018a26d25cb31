package org.brokercast.engine.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FreePortsTest {
    private static final int FIRST_PORT_OF_OUTGOING_CONNECTIONS = 32_768;

    @Test
    void brokersThatHaveNotOpenedTheirPortsYetShareNoneWithEachOtherOrWithAClient() {
        List<Integer> ports = IntStream.range(0, 1000)
                .parallel()
                .mapToObj(broker -> FreePorts.next())
                .toList();

        assertThat(ports).doesNotHaveDuplicates().allMatch(port -> port < FIRST_PORT_OF_OUTGOING_CONNECTIONS);
    }
}
