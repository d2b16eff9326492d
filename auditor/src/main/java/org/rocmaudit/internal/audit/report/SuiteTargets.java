package org.rocmaudit.internal.audit.report;

import java.util.List;

/**
 * The targets that a build in a suite is told to compile for.
 *
 * @param version that of the suite's pkg-rocm-tools, which holds the list
 */
public record SuiteTargets(String version, List<String> targets) {}
