/** The output formats of {@code archive} and {@code merge}, and the kinds of run that each is for. */
@NullMarked
package org.rocmaudit.internal.archive.format;

import org.jspecify.annotations.NullMarked;
