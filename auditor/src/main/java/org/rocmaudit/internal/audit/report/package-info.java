/** The JSON formats, as records of their own. Add components, and never rename one. */
@NullMarked
package org.rocmaudit.internal.audit.report;

import org.jspecify.annotations.NullMarked;
