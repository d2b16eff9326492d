/** One class for each rule; its page is a resource of the same id. */
@NullMarked
package org.rocmaudit.internal.rules;

import org.jspecify.annotations.NullMarked;
