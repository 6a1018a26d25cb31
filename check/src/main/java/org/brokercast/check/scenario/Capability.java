package org.brokercast.check.scenario;

/** Something that scenarios use and a broker may lack. Its text is a phrase for the user. */
public sealed interface Capability permits ScenarioFeature, Option {
    Scenario removeFrom(Scenario scenario);

    String phrase();
}
