package org.rocmaudit.internal.cli;

import org.rocmaudit.internal.model.target.TargetTable;

/** A group of options that can find its own mistakes without reading any input. */
interface SelfValidating {
    void validate(Terminal terminal, TargetTable table);
}
