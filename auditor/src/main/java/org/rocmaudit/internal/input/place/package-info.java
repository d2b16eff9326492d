/** Stage 3, Place: puts the files of each input into one tree with its context, as installing it would. */
@NullMarked
package org.rocmaudit.internal.input.place;

import org.jspecify.annotations.NullMarked;
