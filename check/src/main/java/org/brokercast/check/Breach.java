package org.brokercast.check;

import java.util.List;
import java.util.Objects;

/**
 * How a check files a counterexample. Most rules are their own symptom. A basic rule that is broken only in scenarios
 * with a burst, say, is a symptom, and the breach counts against the rule of bursts. After a restart, any rule is a symptom.
 */
record Breach(Rule rule, Rule symptom) {
    static Breach of(Rule symptom, Scenario scenario) {
        List<Rule> extras = scenario.extras();
        boolean caused = symptom.area == Area.BASICS || extras.contains(Rule.RESTART);
        return new Breach(caused && !extras.isEmpty() ? extras.get(0) : symptom, symptom);
    }

    static Breach of(PlayResult faulty) {
        return of(Objects.requireNonNull(faulty.fault()).rule(), faulty.scenario());
    }

    @Override
    public String toString() {
        return rule == symptom ? rule.toString() : rule + "-" + symptom;
    }
}
