/** Which findings count: overrides, baselines and filters, each applied place by place. */
@NullMarked
package org.rocmaudit.internal.check.triage;

import org.jspecify.annotations.NullMarked;
