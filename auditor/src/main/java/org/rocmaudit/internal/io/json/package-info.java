/** Records to JSON and back, on jackson-core alone. */
@NullMarked
package org.rocmaudit.internal.io.json;

import org.jspecify.annotations.NullMarked;
