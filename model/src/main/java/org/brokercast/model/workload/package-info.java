/** A profile as data: its groups, topics, messages, connections and stages. */
@NullMarked
package org.brokercast.model.workload;

import org.jspecify.annotations.NullMarked;
