/** Chooses, from the index alone, the packages that have to do with AMD GPUs. */
@NullMarked
package org.rocmaudit.internal.archive.select;

import org.jspecify.annotations.NullMarked;
