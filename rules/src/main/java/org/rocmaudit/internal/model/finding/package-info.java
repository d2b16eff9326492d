/** What a rule reports, and when two findings are the same. */
@NullMarked
package org.rocmaudit.internal.model.finding;

import org.jspecify.annotations.NullMarked;
