/** Debian's formats: control data, packages, .changes, dependencies and dpkg's database. */
@NullMarked
package org.rocmaudit.internal.read.deb;

import org.jspecify.annotations.NullMarked;
