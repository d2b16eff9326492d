/** Host ELF files: headers, sections and the dynamic segment, in either class and byte order. */
@NullMarked
package org.rocmaudit.internal.input.elf;

import org.jspecify.annotations.NullMarked;
