package org.brokercast.model.recording;

import org.brokercast.model.Units;

/**
 * What became of the messages of the sessions that count. Each subscriber that a message was due to is in exactly one
 * of the first four counts.
 *
 * @param delivered arrived within the deadline
 * @param late arrived after it
 * @param lost never arrived, although the subscriber stayed until the deadline
 * @param left had not arrived when the subscriber left, before the deadline
 * @param duplicated further copies that a subscriber got
 */
public record Messages(long delivered, long late, long lost, long left, long duplicated) {
    public static final Messages NONE = new Messages(0, 0, 0, 0, 0);

    public long due() {
        return delivered + late + lost + left;
    }

    public Messages plus(Messages other) {
        return new Messages(
                delivered + other.delivered,
                late + other.late,
                lost + other.lost,
                left + other.left,
                duplicated + other.duplicated);
    }

    public String phrase() {
        return Units.format(
                "%d due, %d delivered, %d late, %d lost, %d to subscribers that left first; %d duplicated",
                due(), delivered, late, lost, left, duplicated);
    }
}
