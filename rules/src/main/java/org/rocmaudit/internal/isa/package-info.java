/** GPU targets and the one table that describes them. */
@NullMarked
package org.rocmaudit.internal.isa;

import org.jspecify.annotations.NullMarked;
