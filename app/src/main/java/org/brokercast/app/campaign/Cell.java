package org.brokercast.app.campaign;

import java.util.Objects;
import org.brokercast.model.recording.Cap;

/** One broker under one cap, in one repeat. Repeats count from 1. */
public record Cell(String broker, Cap cap, int repeat) {
    public Cell {
        Objects.requireNonNull(broker);
        Objects.requireNonNull(cap);
    }

    public String phrase() {
        return broker + " " + cap.phrase() + ", repeat " + repeat;
    }
}
