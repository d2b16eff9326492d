/** Audits a whole Debian suite, and answers for apt:NAME. */
@NullMarked
package org.rocmaudit.internal.archive;

import org.jspecify.annotations.NullMarked;
