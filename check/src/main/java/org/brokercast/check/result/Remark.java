package org.brokercast.check.result;

import java.util.List;
import org.brokercast.check.scenario.ScenarioFeature;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Protocol;

/** Something that limits a check's verdict. {@link CheckText} puts it into a sentence. */
public sealed interface Remark {
    /** Whether it keeps the verdict from holding. */
    default boolean undecides() {
        return this instanceof Gap;
    }

    /** A remark that always keeps the verdict from holding. */
    sealed interface Gap extends Remark {}

    /** A feature that was left out after a breach of a rule, so that it hides no other fault. */
    record Avoided(ScenarioFeature feature, Rule rule) implements Remark {}

    /** A counterexample that may not be the shortest. */
    record Unshrunk(Counterexample found) implements Remark {}

    /** The forbidden packets that the broker let pass. */
    record Unrefused(Protocol protocol, List<Offence> offences) implements Remark {}

    /** The scenarios in which the broker refused a request, which {@code undecides} if they are most. */
    record Refused(int scenarios, String first, @Override boolean undecides) implements Remark {}

    /** The scenarios in which a timer may have run out in the middle of a step. */
    record TooSlow(int scenarios) implements Remark {}

    /** A rule that seemed broken although no replay bore that out, which {@code undecides} unless a race excuses it. */
    record Unconfirmed(Rule rule, int sightings, @Override boolean undecides) implements Remark {}

    /** The rules that have not come up often enough. */
    record TooLittleEvidence(List<Rule> rules) implements Gap {}

    /** Why a check did not come to its end. */
    enum Stopped implements Gap {
        INTERRUPTED,
        SCENARIO_CUT_SHORT,
        BROKER_LOST
    }

    /** The areas that were not covered. Where {@code all} were asked for, that is the one of forbidden packets. */
    record LeftOut(List<Area> areas, boolean all) implements Remark {}
}
