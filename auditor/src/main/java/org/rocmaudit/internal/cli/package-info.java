/** The command line. Only this package prints or picks an exit code. */
@NullMarked
package org.rocmaudit.internal.cli;

import org.jspecify.annotations.NullMarked;
