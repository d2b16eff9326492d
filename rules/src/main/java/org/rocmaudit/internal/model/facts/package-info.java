/** What the readers found in an input. Facts hold no judgement. */
@NullMarked
package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.NullMarked;
