/** The one streaming pass: archives and directories in, entries with facts out. */
@NullMarked
package org.rocmaudit.internal.input.scan;

import org.jspecify.annotations.NullMarked;
