package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * What became of the messages of the sessions that count. Each subscriber that a message was due to is in exactly one
 * of the first four counts.
 *
 * @param delivered arrived within the deadline
 * @param late arrived after it
 * @param lost accepted by the broker, and never arrived, although the subscriber waited long enough
 * @param left had not arrived when the subscriber left, and may have been on its way
 * @param duplicated further copies that a subscriber got
 * @param faults absent where there was none
 */
public record Messages(
        long delivered,
        long late,
        long lost,
        long left,
        long duplicated,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Faults faults) {
    public static final Messages NONE = new Messages(0, 0, 0, 0, 0, null);

    /** Publishes that the broker refused or never answered, and copies that did not come as they were sent. */
    public record Faults(long refused, long unknown, long damaged, long misdelivered, long downgraded) {
        public static final Faults NONE = new Faults(0, 0, 0, 0, 0);

        Faults plus(Faults other) {
            return new Faults(
                    refused + other.refused,
                    unknown + other.unknown,
                    damaged + other.damaged,
                    misdelivered + other.misdelivered,
                    downgraded + other.downgraded);
        }

        public long altered() {
            return damaged + misdelivered + downgraded;
        }
    }

    public Messages {
        faults = Faults.NONE.equals(faults) ? null : faults;
    }

    public Faults faultsOrNone() {
        return Objects.requireNonNullElse(faults, Faults.NONE);
    }

    public long due() {
        return delivered + late + lost + left;
    }

    public Messages plus(Messages other) {
        return new Messages(
                delivered + other.delivered,
                late + other.late,
                lost + other.lost,
                left + other.left,
                duplicated + other.duplicated,
                faultsOrNone().plus(other.faultsOrNone()));
    }

    public String phrase() {
        return Units.format(
                        "%d due, %d delivered, %d late, %d lost, %d to subscribers that left first; %d duplicated",
                        due(), delivered, late, lost, left, duplicated)
                + (faults == null
                        ? ""
                        : Units.format(
                                ", %d damaged, %d misdelivered, %d downgraded; %d publishes refused, %d unanswered",
                                faults.damaged,
                                faults.misdelivered,
                                faults.downgraded,
                                faults.refused,
                                faults.unknown));
    }
}
