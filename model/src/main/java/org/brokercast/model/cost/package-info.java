/** Cost models that predict one operation's latency from its features, and the file that holds a model of any kind. */
@NullMarked
package org.brokercast.model.cost;

import org.jspecify.annotations.NullMarked;
