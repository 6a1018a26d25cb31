package org.brokercast.app.render;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.brokercast.model.requirement.Verdict;

/**
 * A finding in words: how one thing that was demanded came out.
 *
 * @param subject whom it was demanded of, as a rule a broker
 * @param detail why it came out so. The first line should stand alone
 * @param seconds how long it took to find out
 */
public record Ruling(String subject, String demand, Status status, String detail, double seconds) {

    /** From the lightest to the gravest, which sets the exit code. */
    public enum Status {
        SKIPPED,
        HOLDS,
        UNDECIDED,
        /** The broker or the machine got in the way. */
        OBSTRUCTED,
        FAILS;

        public static Status of(Verdict verdict) {
            return switch (verdict) {
                case HOLDS -> HOLDS;
                case FAILS -> FAILS;
                case UNDECIDED -> UNDECIDED;
            };
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Its detail begins with the verdict. */
    public static Ruling of(String subject, String demand, Verdict verdict, String detail, double seconds) {
        return new Ruling(subject, demand, Status.of(verdict), verdict + ": " + detail, seconds);
    }

    /** The same as one that does not count as it came out, for a reason that is given in a sentence. */
    public Ruling overruled(Status other, String why) {
        return new Ruling(subject, demand, other, why + "\nBy itself, it came out as follows. " + detail, seconds);
    }
}
