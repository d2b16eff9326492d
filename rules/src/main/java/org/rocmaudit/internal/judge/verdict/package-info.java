/** Does it run? */
@NullMarked
package org.rocmaudit.internal.judge.verdict;

import org.jspecify.annotations.NullMarked;
