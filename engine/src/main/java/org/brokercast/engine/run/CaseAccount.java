package org.brokercast.engine.run;

import org.brokercast.engine.ledger.Account;
import org.brokercast.model.recording.Messages;

/**
 * What became of the messages and connections of a case, however it ended.
 *
 * @param missing why deliveries did not come
 * @param overQuota refusals whose reason code names a quota
 */
public record CaseAccount(Messages messages, Account missing, long connectionsLost, long overQuota) {}
