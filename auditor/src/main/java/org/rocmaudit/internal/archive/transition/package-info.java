/** Plans the uploads and rebuilds that a new ROCm release or a new GPU needs. */
@NullMarked
package org.rocmaudit.internal.archive.transition;

import org.jspecify.annotations.NullMarked;
