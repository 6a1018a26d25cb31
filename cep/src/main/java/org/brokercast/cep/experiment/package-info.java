/** Runs a scenario on a real broker, configuration by configuration, and analyses what its operators went through. */
@NullMarked
package org.brokercast.cep.experiment;

import org.jspecify.annotations.NullMarked;
