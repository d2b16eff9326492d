/** Stage 6, Report: verdicts and findings as reports. It groups and words them, and decides nothing. */
@NullMarked
package org.rocmaudit.internal.report;

import org.jspecify.annotations.NullMarked;
