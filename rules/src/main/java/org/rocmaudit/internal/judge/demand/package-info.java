/** What must run? */
@NullMarked
package org.rocmaudit.internal.judge.demand;

import org.jspecify.annotations.NullMarked;
