/** Puts each input's facts into one tree with its context. */
@NullMarked
package org.rocmaudit.internal.place.assemble;

import org.jspecify.annotations.NullMarked;
