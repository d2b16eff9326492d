/** Rules about whether ld.so can load each binary, and whether an image can start. */
@NullMarked
package org.rocmaudit.internal.check.loading;

import org.jspecify.annotations.NullMarked;
