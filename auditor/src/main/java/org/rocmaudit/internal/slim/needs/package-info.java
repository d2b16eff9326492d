/** Which files does a program or a GPU need? For {@code closure}, {@code size} and {@code extract}. */
@NullMarked
package org.rocmaudit.internal.slim.needs;

import org.jspecify.annotations.NullMarked;
