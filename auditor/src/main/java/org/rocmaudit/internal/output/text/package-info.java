/** Reports as plain text. */
@NullMarked
package org.rocmaudit.internal.output.text;

import org.jspecify.annotations.NullMarked;
