package org.brokercast.app.campaign.running;

import org.brokercast.app.campaign.Cell;
import org.brokercast.model.recording.Cap;

/** One broker under one cap. It is started once for all of its repeats. */
public record Entrant(String broker, Cap cap) {
    static Entrant of(Cell cell) {
        return new Entrant(cell.broker(), cell.cap());
    }
}
