/** MQTT connections that report each answer the moment it arrives. */
@NullMarked
package org.brokercast.engine.mqtt;

import org.jspecify.annotations.NullMarked;
