/** What commands print: each view is a JSON document and its text. */
@NullMarked
package org.brokercast.app.view;

import org.jspecify.annotations.NullMarked;
