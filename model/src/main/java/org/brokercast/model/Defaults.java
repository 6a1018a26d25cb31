package org.brokercast.model;

import java.time.Duration;

/** What applies where the user says nothing. The manual and the options' help repeat these values. */
public final class Defaults {
    public static final long SEED = 1;

    /** The share of sessions that must meet a threshold. */
    public static final double PROBABILITY = 0.95;

    /** How often a test on the broker may give a wrong verdict, in either direction. */
    public static final double ERROR_RATE = 0.01;

    /** How far above a required probability the truth must be to hold reliably. */
    public static final double REQUIREMENT_MARGIN = 0.05;

    /** How far the truth must be from a forecast to refute it. */
    public static final double FORECAST_MARGIN = 0.25;

    /** A forecast's sampling error exceeds EPSILON with a probability of at most DELTA. */
    public static final double EPSILON = 0.05;

    public static final double DELTA = 0.01;

    /** How long an operation may take before it counts as failed. */
    public static final Duration DEADLINE = Duration.ofSeconds(15);

    public static final Duration QUICK_START_BUDGET = Duration.ofSeconds(280);
    public static final Duration EXPLORE_BUDGET = Duration.ofMinutes(5);
    public static final Duration THESIS_PLAN_BUDGET = Duration.ofHours(12);
    public static final Duration TRAIN_BUDGET = Duration.ofMinutes(5);
    public static final Duration CAPACITY_BUDGET = Duration.ofMinutes(1);
    public static final Duration SEEN_CAPACITY_BUDGET = Duration.ofMinutes(4);
    public static final Duration LIVE_COMPARISON_BUDGET = Duration.ofMinutes(3);
    public static final Duration VALIDATE_BUDGET = Duration.ofMinutes(12);
    public static final Duration SIZE_BUDGET = Duration.ofMinutes(10);
    public static final Duration CHECK_BUDGET = Duration.ofMinutes(1);

    /** Of a check that covers more than the basics. */
    public static final Duration WIDE_CHECK_BUDGET = Duration.ofMinutes(3);

    // A campaign runs its stages for every broker, so they are shorter than the commands.
    public static final Duration CAMPAIGN_RECORD_BUDGET = Duration.ofMinutes(3);
    public static final Duration CAMPAIGN_TRAIN_BUDGET = Duration.ofMinutes(1);

    public static final Duration LOAD_DURATION = Duration.ofSeconds(30);
    public static final Duration LOAD_WARMUP = Duration.ofSeconds(10);

    /** The most publishes that a client of a load leaves unacknowledged, where its schedule does not bound them. */
    public static final int IN_FLIGHT = 64;

    public static final int CONNECTS_PER_SECOND = 1000;

    /** The largest cap, in percent of a core, and the most connections with which {@code size} records. */
    public static final double SIZE_CPU_PERCENT = 10;

    public static final int SIZE_CLIENTS = 10_000;

    /** For how long {@code size} takes all devices to be away at worst. */
    public static final Duration OUTAGE = Duration.ofMinutes(5);

    private Defaults() {}
}
