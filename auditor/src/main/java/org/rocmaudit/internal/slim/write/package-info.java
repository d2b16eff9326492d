/** The places that an extract can be written to. */
@NullMarked
package org.rocmaudit.internal.slim.write;

import org.jspecify.annotations.NullMarked;
