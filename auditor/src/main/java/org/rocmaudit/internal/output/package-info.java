/** Reports as text, HTML, CSV, JUnit XML, SARIF and Graphviz. Text from inputs stays text in each. */
@NullMarked
package org.rocmaudit.internal.output;

import org.jspecify.annotations.NullMarked;
