/** The disposable cache of facts. */
@NullMarked
package org.rocmaudit.internal.read.cache;

import org.jspecify.annotations.NullMarked;
