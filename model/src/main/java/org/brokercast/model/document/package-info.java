/** Reading and writing YAML, JSON and Markdown, with errors that name the place, and the migration of stored formats. */
@NullMarked
package org.brokercast.model.document;

import org.jspecify.annotations.NullMarked;
