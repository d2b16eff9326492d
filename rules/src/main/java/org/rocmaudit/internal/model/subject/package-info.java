/** Stage 3, Place: a subject, the system that it lives in, and what may be assumed of that system. */
@NullMarked
package org.rocmaudit.internal.model.subject;

import org.jspecify.annotations.NullMarked;
