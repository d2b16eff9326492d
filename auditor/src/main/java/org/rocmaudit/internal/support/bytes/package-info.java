/** Reads binary content, in order or at any offset. */
@NullMarked
package org.rocmaudit.internal.support.bytes;

import org.jspecify.annotations.NullMarked;
