/** Rules about an input as a package: its dependencies, its size, wheels, and what could not be read. */
@NullMarked
package org.rocmaudit.internal.check.packaging;

import org.jspecify.annotations.NullMarked;
