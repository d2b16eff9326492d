/** Reads packages of a repository together with their dependencies. */
@NullMarked
package org.rocmaudit.internal.archive.run;

import org.jspecify.annotations.NullMarked;
