package org.brokercast.check.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.MessageProperties;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Situation;
import org.brokercast.engine.mqtt.Protocol;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the standard permits beyond the basics, and the breaches that no broker at hand commits. */
class AreaOracleTest implements Oracle.Listener {
    private static final String TOPIC = "bc/{run}";

    private final List<Fault> faults = new ArrayList<>();
    private final Oracle oracle = new Oracle(Protocol.V5, this);
    private int messages;

    @Override
    public void fault(Fault fault) {
        faults.add(fault);
    }

    @Override
    public void saw(Situation situation) {}

    @BeforeEach
    void connect() {
        List.of("A", "B").forEach(client -> oracle.connected(new Connect(client, true, true, null), 600, null, false));
    }

    private void subscribe(String client, String ending, Option option, int value) {
        oracle.subscribed(new Subscribe(client, TOPIC + ending, 2, Options.NONE.with(option, value)), 2);
    }

    private Message publish(int qos, Options options) {
        Message message = new Message(++messages, 0, "A", TOPIC, qos, false, 8, false, options);
        oracle.publishing(message);
        return message;
    }

    private void arrive(String client, Message message, int... ids) {
        MqttProperties properties = new MqttProperties();
        IntStream.of(ids)
                .forEach(id -> MessageProperties.add(properties, MqttPropertyType.SUBSCRIPTION_IDENTIFIER, id));
        oracle.arrived(client, new Arrival(message, message.qos(), false, false, properties));
    }

    private List<Rule> verdict() {
        return Stream.concat(faults.stream(), oracle.owed().stream())
                .map(Fault::rule)
                .toList();
    }

    @Test
    void eachGroupOwesAMessageToOneMemberWhileAllAreThere() {
        List.of("A", "B").forEach(member -> subscribe(member, "", Option.SHARE, 1));
        Message message = publish(1, Options.NONE);
        assertThat(verdict()).containsExactly(Rule.SHARED_DELIVERY);
        arrive("B", message);
        oracle.leaving("B", false, Options.NONE);
        publish(1, Options.NONE);
        assertThat(verdict()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1,true,0", "1,false,1", "2,true,1"})
    void onlyQos1MayGoToASecondMemberAndOnlyAfterTheFirstHasLeft(int qos, boolean leaves, int breaches) {
        List.of("A", "B").forEach(member -> subscribe(member, "", Option.SHARE, 1));
        oracle.stalled("A");
        Message message = publish(qos, Options.NONE);
        arrive("A", message);
        if (leaves) {
            oracle.leaving("A", true, Options.NONE);
        }
        arrive("B", message);
        assertThat(verdict()).isEqualTo(Collections.nCopies(breaches, Rule.SHARED_DELIVERY));
    }

    @Test
    void identifiersMayComeInOneCopyOrInSeveralButMustAllCome() {
        subscribe("B", "", Option.SUBSCRIPTION_ID, 1);
        subscribe("B", "/#", Option.SUBSCRIPTION_ID, 2);
        arrive("B", publish(2, Options.NONE), 2, 1);
        Message twice = publish(2, Options.NONE);
        arrive("B", twice, 1);
        assertThat(verdict()).containsExactly(Rule.SUBSCRIPTION_ID);
        arrive("B", twice, 2);
        assertThat(verdict()).isEmpty();
    }

    @Test
    void besideASubscriptionWithoutNoLocalAnOwnMessageMayComeOrNot() {
        subscribe("A", "", Option.NO_LOCAL, 1);
        subscribe("A", "/#", Option.RETAIN_HANDLING, 2);
        publish(1, Options.NONE);
        arrive("A", publish(1, Options.NONE));
        assertThat(verdict()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0 1 2 3,", "0 9 1 2 3,", "1 0 2 3,3.3.2-18", "1 2 3,3.3.2-17"})
    void userPropertiesKeepTheirOrderAndABrokerMayAddItsOwn(String order, String statement) {
        subscribe("B", "", Option.RETAIN_HANDLING, 2);
        Message message = publish(1, Options.NONE.with(Option.USER_PROPERTIES, 1));
        List<? extends MqttProperties.MqttProperty<?>> sent = userProperties(message);
        MqttProperties came = new MqttProperties();
        Arrays.stream(order.split(" "))
                .map(Integer::valueOf)
                .forEach(index ->
                        came.add(index < sent.size() ? sent.get(index) : new MqttProperties.UserProperty("node", "1")));
        oracle.arrived("B", new Arrival(message, 1, false, false, came));
        assertThat(faults.stream().map(fault -> fault.statement().in5()))
                .isEqualTo(Stream.ofNullable(statement).toList());
    }

    private static List<MqttProperties.UserProperty> userProperties(Message message) {
        return MessageProperties.of(message).getProperties(MqttPropertyType.USER_PROPERTY.value()).stream()
                .map(MqttProperties.UserProperty.class::cast)
                .toList();
    }

    @Test
    void aSubscriptionDuringABurstMayGetItsMessagesAndLosesNoneOfThem() {
        subscribe("B", "", Option.RETAIN_HANDLING, 2);
        oracle.race(true);
        Message message = publish(1, Options.NONE);
        List.of("A", "B").forEach(client -> subscribe(client, "", Option.RETAIN_HANDLING, 2));
        oracle.race(false);
        arrive("A", message);
        assertThat(verdict()).containsExactly(Rule.DELIVERY);
    }

    @ParameterizedTest
    @CsvSource({"true,0", "false,1"})
    void aWillMayGoToTheSessionThatEndsWithIt(boolean member, int breaches) {
        Message will = new Message(1, 0, "C", TOPIC, 1, false, 8, true, Options.NONE);
        oracle.connected(Connect.fresh("C"), 0, will, false);
        subscribe("B", "", Option.SHARE, 1);
        subscribe("C", member ? "" : "/other", Option.SHARE, 1);
        oracle.leaving("C", true, Options.NONE);
        assertThat(verdict()).hasSize(breaches);
    }
}
