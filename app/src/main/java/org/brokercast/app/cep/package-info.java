/** The {@code cep} command, its subcommands and its report. */
@NullMarked
package org.brokercast.app.cep;

import org.jspecify.annotations.NullMarked;
