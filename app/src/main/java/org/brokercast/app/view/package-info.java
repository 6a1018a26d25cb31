/** The results of the steps of a forecast, as JSON and in words. Commands and campaigns share them. */
@NullMarked
package org.brokercast.app.view;

import org.jspecify.annotations.NullMarked;
