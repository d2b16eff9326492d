/** Runs the stages in their order. */
@NullMarked
package org.rocmaudit.internal.audit;

import org.jspecify.annotations.NullMarked;
