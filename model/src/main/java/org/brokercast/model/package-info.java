/** What every module shares: errors, progress, and the text form of numbers, times and documents. */
@NullMarked
package org.brokercast.model;

import org.jspecify.annotations.NullMarked;
