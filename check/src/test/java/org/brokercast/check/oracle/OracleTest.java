package org.brokercast.check.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.ScenarioStep.Unsubscribe;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Situation;
import org.brokercast.check.standard.Statement;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.workload.TopicPattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the standard permits and no broker at hand does, and the breaches that no proxy can add. */
class OracleTest implements Oracle.Listener {
    private static final String TOPIC = "bc/{run}/a";

    private final List<Rule> broken = new ArrayList<>();
    private final Oracle oracle = new Oracle(Protocol.V311, this);
    private final List<Statement> cited = new ArrayList<>();
    private int messages;

    @Override
    public void fault(Fault fault) {
        broken.add(fault.rule());
        cited.add(fault.statement());
    }

    @Override
    public void saw(Situation situation) {}

    @BeforeEach
    void connect() {
        oracle.connected(new Connect("A", false, true, null), 600, null, false);
    }

    private Message publish(int qos, boolean retain) {
        Message message = new Message(++messages, 0, TOPIC, qos, retain, 8, false);
        oracle.publishing(message);
        return message;
    }

    private void arrive(Message message, int... qosOfEachCopy) {
        IntStream.of(qosOfEachCopy).forEach(qos -> oracle.arrived("A", new Arrival(message, qos, false, false)));
    }

    private List<Rule> verdict() {
        oracle.owed().ifPresent(this::fault);
        return broken;
    }

    @ParameterizedTest
    @CsvSource({
        "a/#,a,true",
        "a/#,a/b/c,true",
        "a/+,a/,true",
        "a/+,a,false",
        "a/+,a/b/c,false",
        "+/+,/a,true",
        "+,/a,false",
        "a,A,false",
        "a,a/,false",
        "a/+/c,a//c,true",
        "+/a,$x/a,false",
        "'#',$x,false",
        "$x/#,$x/a,true",
        "a/+,a/$x,true",
        "a/b,a/bc,false"
    })
    void filtersMatchAsSection47Says(String filter, String topic, boolean matches) {
        assertThat(TopicPattern.matches(filter, topic)).isEqualTo(matches);
    }

    @Test
    void overlappingFiltersMayGiveOneCopyOrSeveral() {
        oracle.subscribed(new Subscribe("A", TOPIC, 2), 2);
        oracle.subscribed(new Subscribe("A", "bc/{run}/#", 0), 0);
        arrive(publish(2, false), 2);
        arrive(publish(2, false), 0, 2);
        assertThat(verdict()).isEmpty();
        arrive(publish(2, false), 2, 0, 2);
        arrive(publish(2, false), 0);
        assertThat(verdict()).containsExactly(Rule.DUPLICATE, Rule.OVERLAP_QOS);
    }

    @Test
    void aLowerGrantHoldsAndAtQos0AMessageMayBeLost() {
        oracle.subscribed(new Subscribe("A", TOPIC, 2), 0);
        publish(2, false);
        arrive(publish(1, false), 0, 0);
        assertThat(verdict()).isEmpty();
        arrive(publish(2, false), 2);
        assertThat(verdict()).containsExactly(Rule.QOS);
    }

    @Test
    void bufferedMessagesMayFollowUnsubackAndNewOnesMayNot() {
        oracle.subscribed(new Subscribe("A", TOPIC, 1), 1);
        Message buffered = publish(1, false);
        publish(1, false);
        oracle.unsubscribed(new Unsubscribe("A", TOPIC));
        arrive(buffered, 1);
        assertThat(verdict()).isEmpty();
        arrive(publish(1, false), 1);
        assertThat(verdict()).containsExactly(Rule.UNSUBSCRIBE);
    }

    @Test
    void orderHoldsOnlyWithinOneQos() {
        oracle.subscribed(new Subscribe("A", TOPIC, 2), 2);
        Message first = publish(1, false);
        Message second = publish(2, false);
        Message third = publish(2, false);
        arrive(third, 2);
        arrive(first, 1);
        assertThat(broken).isEmpty();
        arrive(second, 2);
        assertThat(verdict()).containsExactly(Rule.ORDER);
    }

    @ParameterizedTest
    @CsvSource({"A,false,false,3.2.2-3/3.2.2-2", "B,false,true,3.2.2-3/3.2.2-3", "A,true,true,3.2.2-2/3.2.2-1"})
    void aWrongSessionPresentCitesTheStatementForItsCase(
            String client, boolean clean, boolean present, String numbers) {
        oracle.leaving("A", false, Options.NONE);
        oracle.connected(new Connect(client, clean, true, null), 600, null, present);
        assertThat(cited).containsExactly(Statement.parse(numbers));
    }

    @Test
    void aSubscriptionMustNotSurviveACleanSession() {
        oracle.subscribed(new Subscribe("A", TOPIC, 1), 1);
        oracle.leaving("A", false, Options.NONE);
        oracle.connected(Connect.fresh("A"), 0, null, false);
        arrive(publish(1, false), 1);
        assertThat(verdict()).containsExactly(Rule.CLEAN_SESSION);
    }

    @Test
    void aReplacedRetainedMessageMustNotCome() {
        Message stale = publish(1, true);
        publish(0, true);
        oracle.subscribed(new Subscribe("A", TOPIC, 1), 1);
        assertThat(verdict()).isEmpty();
        oracle.arrived("A", new Arrival(stale, 1, true, false));
        assertThat(verdict()).containsExactly(Rule.RETAINED);
    }

    @Test
    void aWillIsOptionalOnTakeoverAndOwedOnABreak() {
        oracle.subscribed(new Subscribe("A", TOPIC, 1), 1);
        oracle.connected(Connect.fresh("B"), 0, new Message(1, 1, TOPIC, 1, false, 8, true), false);
        oracle.connecting("B", true);
        oracle.connected(Connect.fresh("B"), 0, new Message(2, 2, TOPIC, 1, false, 8, true), false);
        assertThat(verdict()).isEmpty();
        oracle.leaving("B", true, Options.NONE);
        assertThat(verdict()).containsExactly(Rule.WILL);
    }

    @ParameterizedTest
    @CsvSource({"0,0,0", "1,1,0", "0,1,1", "1,1,1", "2,2,2"})
    void aRetainedMessageWithoutItsFlagBreaksOnlyThatRule(int firstGrant, int qos, int secondGrant) {
        oracle.subscribed(new Subscribe("A", TOPIC, firstGrant), firstGrant);
        Message message = publish(qos, true);
        arrive(message, Math.min(qos, firstGrant));
        oracle.subscribed(new Subscribe("A", TOPIC, secondGrant), secondGrant);
        arrive(message, Math.min(qos, secondGrant));
        assertThat(verdict()).containsExactly(Rule.RETAIN_FLAG);
    }
}
