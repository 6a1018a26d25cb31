/** Workers as a Kubernetes Job. */
@NullMarked
package org.brokercast.app.kubernetes;

import org.jspecify.annotations.NullMarked;
