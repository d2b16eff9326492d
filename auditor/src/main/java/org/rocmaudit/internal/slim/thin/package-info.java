/** Rewrites a file without other GPUs' code, or without the DWARF in its GPU code. */
@NullMarked
package org.rocmaudit.internal.slim.thin;

import org.jspecify.annotations.NullMarked;
