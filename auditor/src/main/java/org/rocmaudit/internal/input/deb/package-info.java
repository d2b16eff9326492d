/** Debian's formats: control data, packages, .changes, dependencies and dpkg's database. */
@NullMarked
package org.rocmaudit.internal.input.deb;

import org.jspecify.annotations.NullMarked;
