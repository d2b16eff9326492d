/** GPU targets and the one table that describes them. */
@NullMarked
package org.rocmaudit.internal.model.target;

import org.jspecify.annotations.NullMarked;
