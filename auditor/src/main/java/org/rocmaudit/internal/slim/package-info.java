/** Makes images and packages smaller: the commands closure, size and extract. */
@NullMarked
package org.rocmaudit.internal.slim;

import org.jspecify.annotations.NullMarked;
