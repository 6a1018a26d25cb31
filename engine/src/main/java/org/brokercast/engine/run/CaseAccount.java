package org.brokercast.engine.run;

import java.util.Map;
import org.brokercast.engine.ledger.Absence;
import org.brokercast.engine.ledger.Account;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.requirement.Counted;

/**
 * What became of the messages and connections of a case, however it ended.
 *
 * @param own the part of each count that Brokercast itself may have caused
 */
public record CaseAccount(Messages messages, long connectionsLost, Map<Counted, Long> own) {
    static CaseAccount of(Tally tally, Account missing) {
        return new CaseAccount(
                new Messages(
                        tally.get(Tally.Count.DELIVERED) + missing.retainedCopies(),
                        tally.get(Tally.Count.LATE),
                        missing.of(Absence.LOST),
                        missing.of(Absence.EXCUSED) + missing.of(Absence.AWAITED) + missing.of(Absence.STORED),
                        tally.get(Tally.Count.DUPLICATED),
                        new Messages.Faults(
                                tally.get(Tally.Count.REFUSED),
                                tally.get(Tally.Count.UNKNOWN),
                                tally.get(Tally.Count.DAMAGED),
                                tally.get(Tally.Count.MISDELIVERED),
                                tally.get(Tally.Count.DOWNGRADED))),
                tally.get(Tally.Count.CONNECTIONS_LOST),
                Map.of(
                        Counted.LOST,
                        missing.nearOwnDelay(Absence.LOST),
                        Counted.LATE,
                        tally.own(Tally.Count.LATE),
                        Counted.DUPLICATED,
                        tally.own(Tally.Count.DUPLICATED),
                        Counted.BROKEN,
                        tally.own(Tally.Count.CONNECTIONS_LOST)));
    }
}
