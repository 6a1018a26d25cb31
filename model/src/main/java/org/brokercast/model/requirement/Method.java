package org.brokercast.model.requirement;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.brokercast.model.workload.Profile;

/** How a requirement is decided from a run on a broker. */
public enum Method {
    /** By what a run of a fixed length showed. The verdict is about that run. */
    OBSERVED,
    /** By a test that goes on until the evidence is clear, and that bounds the chance of a wrong verdict. */
    SEQUENTIAL;

    /** The sequential test assumes a steady load, and cannot show a share of 100 %. */
    public static Method strongestFor(Requirement.Percentile rule, Profile profile) {
        return rule.share() < 1 && !profile.varies() ? SEQUENTIAL : OBSERVED;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
