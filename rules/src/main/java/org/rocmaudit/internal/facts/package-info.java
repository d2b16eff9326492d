/** What the readers found in an input. Facts hold no judgement. */
@NullMarked
package org.rocmaudit.internal.facts;

import org.jspecify.annotations.NullMarked;
