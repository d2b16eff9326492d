/** Readers for every container of GPU code. Each reads forward only and keeps facts, never code. */
@NullMarked
package org.rocmaudit.internal.input.gpu;

import org.jspecify.annotations.NullMarked;
