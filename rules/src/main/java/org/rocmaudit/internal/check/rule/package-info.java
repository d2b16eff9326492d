/** What all rules are built from. */
@NullMarked
package org.rocmaudit.internal.check.rule;

import org.jspecify.annotations.NullMarked;
