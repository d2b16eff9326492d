/** Whose answer it is: tells the application from ROCm itself, and from what merely lies beside them. */
@NullMarked
package org.rocmaudit.internal.judge.application;

import org.jspecify.annotations.NullMarked;
