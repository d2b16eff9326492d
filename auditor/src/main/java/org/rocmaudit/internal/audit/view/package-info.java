/** Tables that several output formats draw from a report. */
@NullMarked
package org.rocmaudit.internal.audit.view;

import org.jspecify.annotations.NullMarked;
