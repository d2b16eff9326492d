/** Bounded reading of streams and files. */
@NullMarked
package org.rocmaudit.internal.io;

import org.jspecify.annotations.NullMarked;
