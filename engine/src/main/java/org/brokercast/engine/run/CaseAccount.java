package org.brokercast.engine.run;

import org.brokercast.engine.ledger.Absence;
import org.brokercast.engine.ledger.Account;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.recording.Messages;

/**
 * What became of the messages and connections of a case, however it ended.
 *
 * @param missing why deliveries did not come
 * @param overQuota refusals whose reason code names a quota
 */
public record CaseAccount(Messages messages, Account missing, long connectionsLost, long overQuota) {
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
                missing,
                tally.get(Tally.Count.CONNECTIONS_LOST),
                tally.get(Tally.Count.OVER_QUOTA));
    }
}
