/** HTTP for registries and mirrors, on java.net.http. */
@NullMarked
package org.rocmaudit.internal.io.net;

import org.jspecify.annotations.NullMarked;
