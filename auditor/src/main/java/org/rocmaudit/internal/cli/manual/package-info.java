/** Steps of the build: the man pages, the completion script, the changelog, and the standalone tarball and wheel. */
@NullMarked
package org.rocmaudit.internal.cli.manual;

import org.jspecify.annotations.NullMarked;
