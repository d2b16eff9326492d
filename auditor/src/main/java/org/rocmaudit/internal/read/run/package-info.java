/** What one run shares among its readers. */
@NullMarked
package org.rocmaudit.internal.read.run;

import org.jspecify.annotations.NullMarked;
