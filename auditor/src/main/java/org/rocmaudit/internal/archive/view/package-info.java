/** Shows an archive run to a reader. */
@NullMarked
package org.rocmaudit.internal.archive.view;

import org.jspecify.annotations.NullMarked;
