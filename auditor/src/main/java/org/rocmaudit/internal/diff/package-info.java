/** Compares two reports, file by file. */
@NullMarked
package org.rocmaudit.internal.diff;

import org.jspecify.annotations.NullMarked;
