/** The static dashboard, with its history of findings. */
@NullMarked
package org.rocmaudit.internal.archive.site;

import org.jspecify.annotations.NullMarked;
