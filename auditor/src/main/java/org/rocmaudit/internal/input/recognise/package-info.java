/** Stage 1, Recognise: what each input is, and which reader gets it. */
@NullMarked
package org.rocmaudit.internal.input.recognise;

import org.jspecify.annotations.NullMarked;
