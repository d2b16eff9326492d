/** What a subject holds, and what it declares. */
@NullMarked
package org.rocmaudit.internal.judge.contents;

import org.jspecify.annotations.NullMarked;
