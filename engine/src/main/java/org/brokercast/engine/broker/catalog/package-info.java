/** The brokers that a user can name: entries in YAML, and the recipes of the known brokers. */
@NullMarked
package org.brokercast.engine.broker.catalog;

import org.jspecify.annotations.NullMarked;
