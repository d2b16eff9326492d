/** Which HIP, ROCr and comgr a binary would load, and what those make of its code. */
@NullMarked
package org.rocmaudit.internal.judge.kernels.runtime;

import org.jspecify.annotations.NullMarked;
