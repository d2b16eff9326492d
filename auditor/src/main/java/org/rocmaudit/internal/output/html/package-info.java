/** Reports as HTML pages. */
@NullMarked
package org.rocmaudit.internal.output.html;

import org.jspecify.annotations.NullMarked;
