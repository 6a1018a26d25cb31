/** Loads and campaigns on several workers, as processes or as a Kubernetes Job. */
@NullMarked
package org.brokercast.app.worker;

import org.jspecify.annotations.NullMarked;
