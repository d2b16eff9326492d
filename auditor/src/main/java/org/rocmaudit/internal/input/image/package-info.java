/** Packing images: manifests, their transports, and layer semantics. */
@NullMarked
package org.rocmaudit.internal.input.image;

import org.jspecify.annotations.NullMarked;
