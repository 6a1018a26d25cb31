package org.brokercast.app.campaign;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.requirement.Requirement;

/** What a cell does besides testing the campaign's requirements. */
public sealed interface CellKind {
    /** It runs the case that all rivals run, and learns no cost model. */
    record MeasureOnly(CellSteps.Rank rank) implements CellKind {}

    /** It runs that case, learns a cost model, and forecasts the capacity that is ranked. */
    record Ranked(CellSteps.Rank rank) implements CellKind {}

    /** It learns a cost model, and searches the broker for its capacity for so long. A forecast can be made for one of the requirements. */
    record QuickStart(List<Requirement> requirements, Duration searching) implements CellKind {}

    /** It learns a cost model and ranks nothing, as the quick start does on workers. */
    record Unranked() implements CellKind {}

    static CellKind of(Campaign campaign) {
        CellSteps.Rank rank = campaign.rank();
        return rank == null ? new Unranked() : campaign.measuresOnly() ? new MeasureOnly(rank) : new Ranked(rank);
    }
}
