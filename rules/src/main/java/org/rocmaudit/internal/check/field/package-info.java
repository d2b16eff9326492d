/** Rules about the control field that declares targets. */
@NullMarked
package org.rocmaudit.internal.check.field;

import org.jspecify.annotations.NullMarked;
