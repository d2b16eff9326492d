/** Rules about the GPU code itself, and the kernel files that libraries load. */
@NullMarked
package org.rocmaudit.internal.check.kernels;

import org.jspecify.annotations.NullMarked;
