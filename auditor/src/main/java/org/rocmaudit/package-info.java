/** The entry point, which is the only public Java API. */
@NullMarked
package org.rocmaudit;

import org.jspecify.annotations.NullMarked;
