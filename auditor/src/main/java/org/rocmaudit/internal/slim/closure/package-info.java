/** The closure command: what a binary loads, and which files that takes. */
@NullMarked
package org.rocmaudit.internal.slim.closure;

import org.jspecify.annotations.NullMarked;
