/** Campaigns: reading and checking their files, and storing what each cell found. */
@NullMarked
package org.brokercast.app.campaign;

import org.jspecify.annotations.NullMarked;
