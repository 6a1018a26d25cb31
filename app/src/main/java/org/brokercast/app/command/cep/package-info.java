/** The {@code cep} command and its subcommands. */
@NullMarked
package org.brokercast.app.command.cep;

import org.jspecify.annotations.NullMarked;
