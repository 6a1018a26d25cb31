package org.brokercast.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetTrafficTest {
    private static FleetTraffic traffic(String name, int clients) {
        return new FleetTraffic(Roster.ofLoad(Profile.namedForLoad(name, Path.of("")), clients));
    }

    @ParameterizedTest
    @CsvSource({
        "telemetry,1000002,1000000,2000000,2",
        "fan-out,1002,10,10000,1000",
        "open-point-to-point,2000,1000,1000,1000",
        "open-fan-in,1005,1000,1000,5",
        "open-connect,500,0,0,0"
    })
    void aStandingFleetHasExactlyItsRatesAndSubscriptions(
            String name, int clients, double publishes, double deliveries, double subscriptions) {
        FleetTraffic traffic = traffic(name, clients);

        assertThat(new double[] {
                    traffic.publishesPerSecond(),
                    traffic.deliveriesPerSecond(),
                    traffic.sum(GroupTraffic::subscriptions),
                    traffic.sum(GroupTraffic::connections)
                })
                .containsExactly(new double[] {publishes, deliveries, subscriptions, clients}, within(1e-3));
    }

    @Test
    void visitorsSpreadTheirSubscriptionsOverTheTopicsAndTidyUp() {
        FleetTraffic traffic = traffic("thesis", 10_000);
        GroupTraffic visitors = traffic.groups().get(0);

        assertThat(traffic.deliveries(0)).isCloseTo(visitors.subscriptions() / 100, withinPercentage(0.01));
        assertThat(visitors.perSecond(Operation.CONNECT))
                .isCloseTo(visitors.perSecond(Operation.DISCONNECT), withinPercentage(0.01));
        // Ten steps of 250 ms on average come with two or three of tidying.
        assertThat(visitors.perSecond()).isBetween(10_000 * 12 / 2.5, 10_000 * 13 / 2.5);
    }

    @Test
    void everyConnectionPingsAtThreeQuartersOfItsKeepAlive() {
        assertThat(traffic("open-connect", 45_000).sum(GroupTraffic::pingsPerSecond))
                .isEqualTo(1000);
    }
}
