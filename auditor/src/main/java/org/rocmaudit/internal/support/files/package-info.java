/** Temporary files, atomic writes and mount points. */
@NullMarked
package org.rocmaudit.internal.support.files;

import org.jspecify.annotations.NullMarked;
