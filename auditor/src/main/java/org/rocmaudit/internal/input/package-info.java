/** Recognises inputs, and assembles their facts into subjects. */
@NullMarked
package org.rocmaudit.internal.input;

import org.jspecify.annotations.NullMarked;
