package org.brokercast.check.result;

import java.util.List;
import org.brokercast.check.play.PlayResult;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;

/**
 * How a check files a counterexample. Most rules are their own symptom. A basic rule that is broken only in scenarios
 * with a burst, say, is a symptom, and the breach counts against the rule of bursts. After a restart, any rule is a symptom.
 */
public record Breach(Rule rule, Rule symptom) {
    public static Breach of(Rule symptom, Scenario scenario) {
        List<Rule> extras = scenario.extras();
        boolean caused = symptom.area() == Area.BASICS || extras.contains(Rule.RESTART);
        return new Breach(caused && !extras.isEmpty() ? extras.get(0) : symptom, symptom);
    }

    public static Breach of(PlayResult faulty) {
        return of(faulty.fault().rule(), faulty.scenario());
    }

    @Override
    public String toString() {
        return rule == symptom ? rule.toString() : rule + "-" + symptom;
    }
}
