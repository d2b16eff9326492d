/** Scans directories and archives in one pass, and gives each file an entry with its facts. */
@NullMarked
package org.rocmaudit.internal.input.scan;

import org.jspecify.annotations.NullMarked;
