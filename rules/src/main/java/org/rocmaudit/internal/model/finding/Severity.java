package org.rocmaudit.internal.model.finding;

/** How much a finding matters, from least to most. */
public enum Severity {
    INFO,
    WARNING,
    ERROR
}
