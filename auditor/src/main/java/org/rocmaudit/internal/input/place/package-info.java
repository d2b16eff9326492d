/** Puts each input's facts into one tree with its context. */
@NullMarked
package org.rocmaudit.internal.input.place;

import org.jspecify.annotations.NullMarked;
