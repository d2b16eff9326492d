package org.rocmaudit.internal.check;

/** How much a finding matters, from least to most. */
public enum Severity {
    INFO,
    WARNING,
    ERROR
}
