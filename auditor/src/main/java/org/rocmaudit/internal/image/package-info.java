/** Container images: manifests, their transports, and layer semantics. */
@NullMarked
package org.rocmaudit.internal.image;

import org.jspecify.annotations.NullMarked;
