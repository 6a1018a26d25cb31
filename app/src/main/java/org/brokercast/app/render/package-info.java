/** A command's report as one value, and its forms: terminal text, HTML, Markdown and JUnit XML. */
@NullMarked
package org.brokercast.app.render;

import org.jspecify.annotations.NullMarked;
