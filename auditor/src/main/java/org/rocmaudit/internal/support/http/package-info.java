/** HTTP for registries and mirrors, on java.net.http. */
@NullMarked
package org.rocmaudit.internal.support.http;

import org.jspecify.annotations.NullMarked;
