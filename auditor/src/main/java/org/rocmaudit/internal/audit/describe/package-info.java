/** Turns a judgement and its findings into the records of a report. */
@NullMarked
package org.rocmaudit.internal.audit.describe;

import org.jspecify.annotations.NullMarked;
