/** Reads container images from registries, directories and archives, and applies their layers. */
@NullMarked
package org.rocmaudit.internal.input.image;

import org.jspecify.annotations.NullMarked;
