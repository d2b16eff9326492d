/**
 * Turns the inputs of the command line into subjects. {@code recognise} tells what each input is, the readers turn its
 * bytes into a {@link org.rocmaudit.internal.input.Content} in one streaming pass, and {@code place} builds its tree.
 */
@NullMarked
package org.rocmaudit.internal.input;

import org.jspecify.annotations.NullMarked;
