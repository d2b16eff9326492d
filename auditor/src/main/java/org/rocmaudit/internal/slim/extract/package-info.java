/** Chooses the files of an input that are needed, audits that choice, and writes it. */
@NullMarked
package org.rocmaudit.internal.slim.extract;

import org.jspecify.annotations.NullMarked;
