/** What follows from the facts: built targets, HIP's selection, closure problems. Rules and reports share it. */
@NullMarked
package org.rocmaudit.internal.analysis;

import org.jspecify.annotations.NullMarked;
