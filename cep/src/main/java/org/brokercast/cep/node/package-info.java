/** A node: its operators' threads, its shedder, and the messages that it exchanges over MQTT. */
@NullMarked
package org.brokercast.cep.node;

import org.jspecify.annotations.NullMarked;
