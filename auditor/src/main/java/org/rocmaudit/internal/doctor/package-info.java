/** Tells a user why GPU software does not run on their machine, and what to do. */
@NullMarked
package org.rocmaudit.internal.doctor;

import org.jspecify.annotations.NullMarked;
