/** The account of messages: what was accepted, to whom it was due, and what became of it. It has no network and no clock. */
@NullMarked
package org.brokercast.engine.ledger;

import org.jspecify.annotations.NullMarked;
