/** Rules about GPUs on which something is expected to run, and does not. */
@NullMarked
package org.rocmaudit.internal.check.targets;

import org.jspecify.annotations.NullMarked;
