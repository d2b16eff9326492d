/** The size command: where the bytes are, and what an extract would save. */
@NullMarked
package org.rocmaudit.internal.slim.size;

import org.jspecify.annotations.NullMarked;
