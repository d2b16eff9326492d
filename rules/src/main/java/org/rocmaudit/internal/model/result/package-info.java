/** The judgement: for each unit and GPU, an answer and the obstacles behind it. */
@NullMarked
package org.rocmaudit.internal.model.result;

import org.jspecify.annotations.NullMarked;
