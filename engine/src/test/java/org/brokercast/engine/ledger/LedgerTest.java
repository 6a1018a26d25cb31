package org.brokercast.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.document.Documents;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One topic with two streams, and a filter that matches it. The deadline is 10 s. */
class LedgerTest {
    private static final double DEADLINE_MS = 10_000;
    private static final Topics TOPICS = topics();
    private static final int FILTER = TOPICS.address(1, Operation.SUBSCRIBE, 0);

    private final Ledger ledger = new Ledger(TOPICS, 2, stream -> 0, DEADLINE_MS);

    private static Topics topics() {
        Profile profile = Documents.fromJson("""
            {"groups": [{"name": "out", "count": 1, "stay": true, "topic": "a"},
                        {"name": "in", "count": 1, "listen": true, "filters": ["#"]}]}""", Profile.class, "");
        return new Topics(Roster.scaled(profile, 1), 0);
    }

    private Inbox listener(boolean kept) {
        return listener(new Inbox.Terms(0, 1, kept, false));
    }

    /** It asks at 0, and all its members listen from 1 s on. */
    private Inbox listener(Inbox.Terms terms) {
        Inbox inbox = new Inbox(terms);
        ledger.subscribing(inbox, FILTER, 0);
        IntStream.range(0, terms.members()).forEach(member -> ledger.listening(inbox, FILTER, 1000));
        return inbox;
    }

    private int publish(double ms) {
        return publish(ms, 1, Acceptance.ACCEPTED, ms);
    }

    private int publish(double ms, int qos, Acceptance answer, double answeredMs) {
        int number = ledger.sent(0, ms, qos, true);
        ledger.answered(0, number, answer, answeredMs);
        return number;
    }

    private void deliver(Inbox inbox, double ms, double latencyMs) {
        assertThat(ledger.arrived(inbox, 0, publish(ms), ms, ms + latencyMs)).isEqualTo(Arrival.IN_ORDER);
    }

    private void disconnect(Inbox inbox, double ms) {
        ledger.leaving(inbox, FILTER, ms);
        ledger.left(inbox, FILTER, ms, ms);
    }

    private String missing() {
        Account account = ledger.account();
        return Stream.of(Absence.values())
                .filter(why -> account.of(why) != 0)
                .map(why -> account.of(why) + " " + why)
                .collect(Collectors.joining(", "));
    }

    @Test
    void aMessageIsDueFromTheSubackUntilTheSubscriberLeaves() {
        Inbox inbox = new Inbox(new Inbox.Terms(0, 1, false, false));
        publish(-1);
        ledger.subscribing(inbox, FILTER, 0);
        publish(0);
        publish(999);
        ledger.listening(inbox, FILTER, 1000);
        publish(1000);
        publish(1950);
        assertThat(missing()).isEqualTo("2 NOT_DUE, 2 AWAITED");

        ledger.leaving(inbox, FILTER, 1960);
        publish(1960);
        assertThat(missing()).isEqualTo("3 NOT_DUE, 2 AWAITED");

        ledger.left(inbox, FILTER, 2000, 2000);
        ledger.ended(inbox, 3000);
        publish(3000);
        assertThat(missing()).isEqualTo("3 NOT_DUE, 2 EXCUSED");
    }

    @Test
    void onlyAcceptedMessagesThatCountCanBeLost() {
        Inbox inbox = listener(false);
        publish(500, 1, Acceptance.REFUSED, 500);
        publish(2000, 1, Acceptance.REFUSED, 2001);
        publish(2001, 1, Acceptance.UNKNOWN, 2002);
        publish(2002, 1, Acceptance.UNKNOWN, 2003);
        ledger.arrived(inbox, 0, publish(2003, 1, Acceptance.UNKNOWN, 2004), 2003, 2005);
        publish(2004);
        ledger.answered(0, ledger.sent(0, 2005, 1, false), Acceptance.ACCEPTED, 2006);

        assertThat(missing()).isEqualTo("1 REFUSED, 2 UNKNOWN, 1 NOT_DUE, 1 AWAITED");
        assertThat(ledger.account().timed(Absence.UNKNOWN)).isEqualTo(2);
        assertThat(ledger.account().published()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({
        "0,500,EXCUSED", "0,501,LOST", "200,800,EXCUSED", "200,801,LOST",
        "5000,10000,EXCUSED", "5000,10001,LOST", "-1,10000,EXCUSED", "-1,10001,LOST"
    })
    void aSubscriberThatLeavesHasLostWhatItAwaitedForFourOfTheSlowestDeliveries(
            double slowestMs, double waitedMs, Absence why) {
        Inbox inbox = listener(false);
        if (slowestMs >= 0) {
            deliver(inbox, 2000, slowestMs);
        }
        publish(8000, 1, Acceptance.ACCEPTED, 9000);
        ledger.ended(inbox, FILTER, 9000 + waitedMs);

        assertThat(missing()).isEqualTo("1 " + why);
    }

    @Test
    void aWaitCountsOnlyWhileTheConnectionIsKnownToWork() {
        Inbox inbox = listener(false);
        deliver(inbox, 1500, 1);
        publish(2000);
        publish(2900);
        ledger.leaving(inbox, FILTER, 9000);
        ledger.left(inbox, FILTER, 9000, 3000);

        assertThat(missing()).isEqualTo("1 EXCUSED, 1 LOST");
    }

    @Test
    void aPublishThatIsAcceptedOnlyAsTheSubscriberGoesIsNotDue() {
        Inbox inbox = listener(false);
        publish(2000, 1, Acceptance.ACCEPTED, 2998);
        publish(2200, 1, Acceptance.ACCEPTED, 2998.5);
        disconnect(inbox, 3000);
        assertThat(missing()).isEqualTo("1 NOT_DUE, 1 EXCUSED");
    }

    @Test
    void oneLateAnswerProvesNothingAboutTheOthersOfItsBatch() {
        Inbox inbox = listener(false);
        publish(2000);
        publish(2099, 1, Acceptance.ACCEPTED, 3001);
        publish(2100, 1, Acceptance.ACCEPTED, 3001);
        disconnect(inbox, 3000);
        publish(4000);
        publish(4001);

        assertThat(missing()).isEqualTo("3 NOT_DUE, 2 EXCUSED");
    }

    @Test
    void aSlowConsumerThatLeavesExcusesItsBacklogAndMakesNobodyElsePatient() {
        Inbox slow = listener(new Inbox.Terms(0, 1, false, true));
        deliver(slow, 2000, 9000);
        publish(3000);
        disconnect(slow, 30_000);

        assertThat(missing()).isEqualTo("1 EXCUSED");
        assertThat(ledger.account().timed(Absence.EXCUSED)).isZero();
        assertThat(ledger.slowestMs()).isNegative();
    }

    @Test
    void aKeptSessionIsDueWhatComesAboveQos0WhileItIsAway() {
        Inbox inbox = listener(true);
        deliver(inbox, 1500, 1);
        publish(1700);
        disconnect(inbox, 2000);
        publish(3000);
        publish(3001, 0, Acceptance.ACCEPTED, 3001);
        int stored = publish(3002);
        assertThat(missing()).isEqualTo("1 NOT_DUE, 3 STORED");

        ledger.listening(inbox, FILTER, 8000);
        ledger.arrived(inbox, 0, stored, 3002, 8003);
        assertThat(missing()).isEqualTo("1 NOT_DUE, 2 AWAITED");
        assertThat(ledger.slowestMs()).isEqualTo(3);

        disconnect(inbox, 8300);
        publish(8400);
        ledger.ended(inbox, 9000);
        assertThat(missing()).isEqualTo("2 NOT_DUE, 1 EXCUSED, 1 LOST");

        ledger.forgetSlowest();
        assertThat(ledger.slowestMs()).isNegative();
    }

    @Test
    void aSharedGroupIsExcusedOnlyWhileAMemberIsAway() {
        Inbox group = listener(new Inbox.Terms(0, 2, false, false));
        deliver(group, 1500, 1);
        publish(2000);
        disconnect(group, 3000);
        publish(4000);
        ledger.listening(group, FILTER, 5000);
        publish(5000);
        assertThat(missing()).isEqualTo("1 EXCUSED, 1 LOST, 1 AWAITED");

        disconnect(group, 6000);
        disconnect(group, 6100);
        publish(7000);
        ledger.listening(group, FILTER, 8000);
        publish(8500);
        assertThat(missing()).isEqualTo("2 NOT_DUE, 1 EXCUSED, 2 LOST");
    }

    @Test
    void aSubscriptionThatEndsLeavesAllItsMembersAndANewOneStartsAfresh() {
        Inbox group = listener(new Inbox.Terms(0, 2, false, false));
        ledger.listening(group, FILTER, 1100);
        publish(2000);
        ledger.ended(group, FILTER, 2100);
        ledger.listening(group, FILTER, 2100);
        ledger.subscribing(group, FILTER, 2100);
        ledger.listening(group, FILTER, 2200);
        publish(2300);
        ledger.subscribing(group, FILTER, 2350);
        ledger.listening(group, FILTER, 2400);
        publish(2500);

        assertThat(missing()).isEqualTo("1 NOT_DUE, 1 EXCUSED, 1 AWAITED");
    }

    @Test
    void copiesAreToldApartAlsoOfAnotherWorkersStream() {
        Inbox inbox = listener(false);
        Inbox stranger = new Inbox(new Inbox.Terms(0, 1, false, false));
        Inbox byName = new Inbox(new Inbox.Terms(0, 1, false, false));
        ledger.subscribing(byName, 0, 0);

        assertThat(IntStream.of(1, 0, 1, 1 << 30).mapToObj(number -> ledger.arrived(inbox, 1, number, 2000, 2001)))
                .containsExactly(Arrival.IN_ORDER, Arrival.OUT_OF_ORDER, Arrival.DUPLICATE, Arrival.DAMAGED);
        assertThat(ledger.arrived(stranger, 1, 0, 2000, 2001)).isEqualTo(Arrival.MISDELIVERED);
        assertThat(ledger.arrived(byName, 1, 0, 2000, 2001)).isEqualTo(Arrival.IN_ORDER);

        assertThat(missing()).isEmpty();
    }

    @Test
    void aGapIsGivenUpAfterFourDeadlinesAndAMinute() {
        Inbox inbox = listener(false);
        ledger.arrived(inbox, 1, 2, 0, 0);
        ledger.arrived(inbox, 1, 3, 0, 100_000);
        assertThat(ledger.arrived(inbox, 1, 1, 0, 100_000)).isEqualTo(Arrival.OUT_OF_ORDER);

        ledger.arrived(inbox, 1, 4, 0, 100_001);
        assertThat(ledger.arrived(inbox, 1, 0, 0, 100_001)).isEqualTo(Arrival.DUPLICATE);
    }

    @Test
    void endlessLossTakesBoundedMemoryAndAnOverdueMessageCanStillCome() {
        Inbox inbox = listener(false);
        deliver(inbox, 1000, 1);
        for (int i = 1; i <= 100_000; i++) {
            publish(1000 + 10 * i);
        }
        assertThat(ledger.remembered()).isBetween(100L, 130L);
        assertThat(missing()).isEqualTo("100000 AWAITED");

        assertThat(ledger.account().passedOver()).isZero();
        IntStream.of(1, 5, 5, 100_000).forEach(number -> ledger.arrived(inbox, 0, number, 1_001_000, 1_001_001));
        assertThat(missing()).isEqualTo("99997 AWAITED");
        assertThat(ledger.account().timed(Absence.AWAITED)).isEqualTo(99_997);
        assertThat(ledger.account().passedOver()).isBetween(98_700L, 99_000L);

        ledger.ended(inbox, 1_002_000);
        ledger.forgetOld(1_012_000);
        assertThat(ledger.remembered()).isEqualTo(3);
        ledger.forgetOld(1_012_001);
        assertThat(ledger.remembered()).isZero();
        assertThat(missing()).isEqualTo("99997 LOST");
    }

    @Test
    void whatWasOverdueInOneSpellDoesNotShareTheFateOfTheNext() {
        Inbox inbox = listener(false);
        int first = publish(2000);
        ledger.forgetOld(13_000);
        disconnect(inbox, 14_000);
        ledger.listening(inbox, FILTER, 15_000);
        publish(16_000);
        ledger.forgetOld(27_000);
        int young = publish(27_000);
        assertThat(missing()).isEqualTo("1 LOST, 2 AWAITED");

        ledger.arrived(inbox, 0, young, 27_000, 27_001);
        ledger.arrived(inbox, 0, first, 2000, 27_001);
        assertThat(missing()).isEqualTo("1 AWAITED");
    }

    @Test
    void aPublishWithoutItsAnswerIsNotWrittenOffAndKeepsItsSubscription() {
        Inbox inbox = listener(false);
        int number = ledger.sent(0, 2000, 1, true);
        publish(2500);
        ledger.ended(inbox, 20_000);
        ledger.forgetOld(60_000);
        publish(60_000);
        ledger.answered(0, number, Acceptance.REFUSED, 61_000);

        assertThat(missing()).isEqualTo("1 REFUSED, 1 LOST");
    }

    @Test
    void aLossNearOurOwnPauseIsMarkedAlsoOnceItIsWrittenOff() {
        Inbox inbox = listener(false);
        DoubleStream.of(4899, 5000, 5499, 5600).forEach(this::publish);
        ledger.ownDelays.paused(5000, 5100);
        assertThat(ledger.account().nearOwnDelay(Absence.AWAITED)).isEqualTo(2);

        ledger.forgetOld(20_000);
        assertThat(ledger.account().nearOwnDelay(Absence.AWAITED)).isEqualTo(2);

        ledger.ended(inbox, 20_000);
        ledger.forgetOld(40_000);
        Account account = ledger.account();
        assertThat(List.of(account.of(Absence.LOST), account.timed(Absence.LOST), account.nearOwnDelay(Absence.LOST)))
                .containsExactly(4L, 4L, 2L);
    }

    @Test
    void aSubscribeIsDueOneCopyOfEachTopicThatWasRetainedBefore() {
        Inbox inbox = new Inbox(new Inbox.Terms(0, 1, false, false));
        List.of("x", "x", "y", "w").forEach(name -> ledger.retained(0, name, 1500));
        ledger.retained(0, "z", 1501);
        ledger.subscribing(inbox, FILTER, 2000);
        ledger.claimRetained(inbox, FILTER, 2000);
        List.of("x", "x", "z", "other").forEach(name -> ledger.retainedCopy(inbox, name));
        assertThat(missing()).isEmpty();

        ledger.listening(inbox, FILTER, 2010);
        ledger.ownDelays.add(2100, 2200);
        Account account = ledger.account();
        assertThat(missing()).isEqualTo("2 AWAITED");
        assertThat(List.of(
                        account.retainedCopies(),
                        account.published(),
                        account.timed(Absence.AWAITED),
                        account.nearOwnDelay(Absence.AWAITED)))
                .containsExactly(1L, 0L, 0L, 2L);

        disconnect(inbox, 13_000);
        ledger.claimRetained(inbox, FILTER, 14_000);
        ledger.listening(inbox, FILTER, 14_000);
        List.of("x", "y", "z", "w").forEach(name -> ledger.retainedCopy(inbox, name));
        ledger.ended(inbox, 15_000);
        ledger.forgetOld(20_000);
        assertThat(missing()).isEqualTo("2 LOST");

        ledger.forgetOld(30_000);
        assertThat(missing()).isEqualTo("2 LOST");
        assertThat(List.of(ledger.account().retainedCopies(), ledger.account().published()))
                .containsExactly(5L, 0L);
    }

    @Test
    void aResumedSessionDoesNotRenewItsClaimToRetainedMessages() {
        Inbox inbox = new Inbox(new Inbox.Terms(0, 1, true, false));
        ledger.retained(0, "x", 0);
        ledger.subscribing(inbox, FILTER, 2000);
        ledger.claimRetained(inbox, FILTER, 2000);
        ledger.listening(inbox, FILTER, 2000);
        disconnect(inbox, 2100);
        ledger.listening(inbox, FILTER, 3000);

        assertThat(missing()).isEqualTo("1 EXCUSED");
        assertThat(ledger.account().nearOwnDelay(Absence.EXCUSED)).isZero();
    }
}
