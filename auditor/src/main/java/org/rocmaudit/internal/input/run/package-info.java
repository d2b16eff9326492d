/** What one run shares among its readers. */
@NullMarked
package org.rocmaudit.internal.input.run;

import org.jspecify.annotations.NullMarked;
