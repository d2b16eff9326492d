/** Stage 2, Read: the packages below turn bytes into facts in one streaming pass, and decide nothing. */
@NullMarked
package org.rocmaudit.internal.input;

import org.jspecify.annotations.NullMarked;
