/** The scenario file: producers, the operator graph, sinks, and the nodes that run them. */
@NullMarked
package org.brokercast.cep.scenario;

import org.jspecify.annotations.NullMarked;
