/** The places that an extract can be written to. */
@NullMarked
package org.rocmaudit.internal.extract.write;

import org.jspecify.annotations.NullMarked;
