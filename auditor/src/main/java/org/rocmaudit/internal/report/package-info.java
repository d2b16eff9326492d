/** The report's shape, which is the JSON format, and how it is made and compared. */
@NullMarked
package org.rocmaudit.internal.report;

import org.jspecify.annotations.NullMarked;
