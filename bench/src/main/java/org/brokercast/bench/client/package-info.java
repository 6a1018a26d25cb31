/** MQTT connections that report each answer the moment it arrives. */
@NullMarked
package org.brokercast.bench.client;

import org.jspecify.annotations.NullMarked;
