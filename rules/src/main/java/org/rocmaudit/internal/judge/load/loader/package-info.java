/** A model of glibc's ld.so that works on the facts read from files, and runs nothing. */
@NullMarked
package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.NullMarked;
