package org.brokercast.app.campaign.running;

/** What the cells of a repeat do, in order. All of them finish one step before any begins the next, so rivals meet the same machine. */
enum Step {
    START("Starting the brokers"),
    WARM_UP("Warming up"),
    CAP("Applying the caps"),
    RECORD("Measuring under light and heavy loads"),
    /** It fills every core, so nothing is measured beside it. */
    LEARN("Learning the cost models"),
    RANKED_CASE("Measuring under the same load"),
    REQUIREMENTS("Testing the requirements"),
    SEARCH("Searching for the capacities"),
    TEST_FORECAST("Testing a forecast"),
    FLOOD("Measuring the most messages a second"),
    REST("Measuring without clients");

    final String activity;

    Step(String activity) {
        this.activity = activity;
    }

    /** Whether a broker that is already running has it behind it. */
    boolean prepares() {
        return this == START || this == WARM_UP || this == CAP;
    }

    /** Whether it belongs to the cost model, of which a broker has one under each cap. */
    boolean learns() {
        return this == RECORD || this == LEARN || this == TEST_FORECAST;
    }
}
