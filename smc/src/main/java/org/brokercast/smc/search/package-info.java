/** The search for the highest load that meets a requirement, on a broker or in a simulation. */
@NullMarked
package org.brokercast.smc.search;

import org.jspecify.annotations.NullMarked;
