/** Reports as text, HTML, CSV, JUnit XML, SARIF and Graphviz. Text from inputs stays text in each. */
@NullMarked
package org.rocmaudit.internal.report.render;

import org.jspecify.annotations.NullMarked;
