/** Reports as HTML pages. The records here say what a page shows, and the templates hold the markup. */
@NullMarked
package org.rocmaudit.internal.output.html;

import org.jspecify.annotations.NullMarked;
