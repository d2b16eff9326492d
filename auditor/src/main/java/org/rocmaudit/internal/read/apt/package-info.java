/** Debian repositories: trust, indexes, the choice of candidates and reading them. */
@NullMarked
package org.rocmaudit.internal.read.apt;

import org.jspecify.annotations.NullMarked;
