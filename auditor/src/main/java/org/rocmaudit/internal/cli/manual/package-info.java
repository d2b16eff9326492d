/** Build-time generation of the man pages, the completion script and the changelog. */
@NullMarked
package org.rocmaudit.internal.cli.manual;

import org.jspecify.annotations.NullMarked;
