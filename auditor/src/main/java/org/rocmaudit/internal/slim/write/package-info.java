/** Writes the result of {@code extract} as a directory, a tar archive, an OCI image or a wheel. */
@NullMarked
package org.rocmaudit.internal.slim.write;

import org.jspecify.annotations.NullMarked;
