/** The groups of options that several commands take. */
@NullMarked
package org.brokercast.app.option;

import org.jspecify.annotations.NullMarked;
