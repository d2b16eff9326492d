/** A model of glibc's ld.so that works on facts. */
@NullMarked
package org.rocmaudit.internal.judge.load.loader;

import org.jspecify.annotations.NullMarked;
