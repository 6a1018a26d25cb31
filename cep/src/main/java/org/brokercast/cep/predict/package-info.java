/** Models of how operators slow each other down: the thesis's, and one for any number of operators. */
@NullMarked
package org.brokercast.cep.predict;

import org.jspecify.annotations.NullMarked;
