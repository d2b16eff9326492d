/** What code does it have for this GPU? Bundles, Tensile directories, kpack archives and images. */
@NullMarked
package org.rocmaudit.internal.judge.kernels;

import org.jspecify.annotations.NullMarked;
