/** Stage 4, Judge: whether each binary loads, and whether it runs on each GPU. Rules and reports derive from it. */
@NullMarked
package org.rocmaudit.internal.judge;

import org.jspecify.annotations.NullMarked;
