/** Runs the stages in their order. */
@NullMarked
package org.rocmaudit.internal.pipeline;

import org.jspecify.annotations.NullMarked;
