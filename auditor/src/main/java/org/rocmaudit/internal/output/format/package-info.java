/** The formats of a report of findings. {@link ReportFormats} lists them. */
@NullMarked
package org.rocmaudit.internal.output.format;

import org.jspecify.annotations.NullMarked;
