/** Helpers that know nothing of GPUs: limits on input, error messages, file names and JSON. */
@NullMarked
package org.rocmaudit.internal.support;

import org.jspecify.annotations.NullMarked;
