/** Stage 5, Check: one class for each rule; its page is a resource of the same id. */
@NullMarked
package org.rocmaudit.internal.check;

import org.jspecify.annotations.NullMarked;
