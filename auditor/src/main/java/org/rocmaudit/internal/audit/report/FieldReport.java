package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.rocmaudit.internal.model.result.KernelSource;

/**
 * The answer of {@code field}.
 *
 * @param inherited for a wrapper whose libraries were given, the targets that they all have
 */
public record FieldReport(int schema, String field, List<String> built, KernelSource kernels, List<String> inherited) {}
