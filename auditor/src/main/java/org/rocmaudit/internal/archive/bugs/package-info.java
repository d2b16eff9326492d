/** Drafts bug reports for Debian. Nothing is sent. */
@NullMarked
package org.rocmaudit.internal.archive.bugs;

import org.jspecify.annotations.NullMarked;
