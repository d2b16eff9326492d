/** The disposable cache of facts. */
@NullMarked
package org.rocmaudit.internal.cache;

import org.jspecify.annotations.NullMarked;
