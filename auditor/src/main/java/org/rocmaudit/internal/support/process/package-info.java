/** Threads, and helper programs of the host. */
@NullMarked
package org.rocmaudit.internal.support.process;

import org.jspecify.annotations.NullMarked;
