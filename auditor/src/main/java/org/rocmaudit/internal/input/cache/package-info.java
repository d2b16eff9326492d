/** The disposable cache of facts. */
@NullMarked
package org.rocmaudit.internal.input.cache;

import org.jspecify.annotations.NullMarked;
