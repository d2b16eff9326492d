/** Does it load? ld.so, symbols, the hosts of plug-ins, and what is opened at run time. */
@NullMarked
package org.rocmaudit.internal.judge.load;

import org.jspecify.annotations.NullMarked;
