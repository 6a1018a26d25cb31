/** How each kind of cost model is fitted, and how it is put to use again from its file. */
@NullMarked
package org.brokercast.smc.family;

import org.jspecify.annotations.NullMarked;
