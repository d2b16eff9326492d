/** Small text helpers that know nothing about GPUs or packages. */
@NullMarked
package org.rocmaudit.internal.text;

import org.jspecify.annotations.NullMarked;
