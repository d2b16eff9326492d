/** Chooses the files of an input that are needed, audits that choice, and writes it. */
@NullMarked
package org.rocmaudit.internal.extract;

import org.jspecify.annotations.NullMarked;
