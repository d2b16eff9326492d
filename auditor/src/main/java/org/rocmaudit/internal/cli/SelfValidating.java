package org.rocmaudit.internal.cli;

import org.rocmaudit.internal.model.target.TargetTable;

/**
 * A group of options that can find its own mistakes without reading any input. {@link ConfiguredCommand} uses this to
 * find the line of an option file that caused a mistake.
 */
interface SelfValidating {
    void validate(Terminal terminal, TargetTable table);
}
