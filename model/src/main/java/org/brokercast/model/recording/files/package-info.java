/** Reads and writes a recording's folder, and reads mqttCheck's logs. */
@NullMarked
package org.brokercast.model.recording.files;

import org.jspecify.annotations.NullMarked;
