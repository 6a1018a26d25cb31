package org.brokercast.engine.workers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    @ParameterizedTest
    @CsvSource({
        "open-point-to-point,false,500",
        "open-connect,false,2500",
        "open-fan-out,true,251",
        "open-fan-in,true,252"
    })
    void clientsAreSpreadEvenlyAndStayTogetherWhereTheyCan(String name, boolean crosses, long most) {
        Roster roster = Roster.scaled(Profile.namedForLoad(name, Path.of("")), 1);

        Placement placement = new Placement(roster, 4);

        assertThat(placement.crosses()).isEqualTo(crosses);
        assertThat(IntStream.range(0, roster.clients())
                        .boxed()
                        .collect(Collectors.groupingBy(placement::workerOf, Collectors.counting()))
                        .values())
                .hasSize(4)
                .allMatch(clients -> clients <= most);
        assertThat(IntStream.range(0, roster.clients())
                        .filter(client -> !roster.group(client).sharedAs().isEmpty())
                        .map(placement::workerOf)
                        .distinct())
                .hasSizeLessThanOrEqualTo(1);
    }
}
