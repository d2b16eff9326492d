/** Small text helpers that know nothing about GPUs or packages. */
@NullMarked
package org.rocmaudit.internal.model.text;

import org.jspecify.annotations.NullMarked;
