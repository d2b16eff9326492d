/** Puts wheels together, as pip would install them. */
@NullMarked
package org.rocmaudit.internal.input.python;

import org.jspecify.annotations.NullMarked;
