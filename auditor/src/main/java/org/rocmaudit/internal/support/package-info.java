/** Bounded reading of streams and files. */
@NullMarked
package org.rocmaudit.internal.support;

import org.jspecify.annotations.NullMarked;
