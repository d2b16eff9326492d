/** Reads what the kernel says of this machine's GPUs. */
@NullMarked
package org.rocmaudit.internal.input.machine;

import org.jspecify.annotations.NullMarked;
