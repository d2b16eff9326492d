/** Compares two reports, file by file. */
@NullMarked
package org.rocmaudit.internal.report.diff;

import org.jspecify.annotations.NullMarked;
