/** The JSON formats as records. Each component is a key of saved reports, so never rename one. */
@NullMarked
package org.rocmaudit.internal.audit.report;

import org.jspecify.annotations.NullMarked;
