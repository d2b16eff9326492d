/** Caches the facts read from packages and layers, on disk. The cache may be deleted at any time. */
@NullMarked
package org.rocmaudit.internal.input.cache;

import org.jspecify.annotations.NullMarked;
