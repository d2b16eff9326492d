/** Which targets are lacking: what is required of a subject, less what its verdicts show. */
@NullMarked
package org.rocmaudit.internal.judge.gaps;

import org.jspecify.annotations.NullMarked;
