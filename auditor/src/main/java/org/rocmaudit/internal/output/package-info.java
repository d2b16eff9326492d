/** What all reports share: the definition of a format, the options of a view, and the escaping of text from inputs. */
@NullMarked
package org.rocmaudit.internal.output;

import org.jspecify.annotations.NullMarked;
