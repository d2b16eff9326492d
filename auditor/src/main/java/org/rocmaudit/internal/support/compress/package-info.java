/** Decompression, in parallel where the format allows, through the system's libraries where present. */
@NullMarked
package org.rocmaudit.internal.support.compress;

import org.jspecify.annotations.NullMarked;
