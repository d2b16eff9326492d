/** Debian repositories: trust, indexes, the choice of candidates and reading them. */
@NullMarked
package org.rocmaudit.internal.archive.repository;

import org.jspecify.annotations.NullMarked;
