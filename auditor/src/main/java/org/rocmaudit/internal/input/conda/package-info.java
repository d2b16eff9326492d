/** Puts conda packages together, as conda would install them. */
@NullMarked
package org.rocmaudit.internal.input.conda;

import org.jspecify.annotations.NullMarked;
