/** Does an image start, and does its command reach GPU code? */
@NullMarked
package org.rocmaudit.internal.judge.start;

import org.jspecify.annotations.NullMarked;
