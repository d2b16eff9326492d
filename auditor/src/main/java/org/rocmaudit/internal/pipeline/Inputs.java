package org.rocmaudit.internal.pipeline;

import java.util.List;
import org.rocmaudit.internal.place.assemble.Placement;

/**
 * What a command is given to read.
 *
 * @param context what is consulted but not judged
 * @param entries the files to limit the audit to, or none for all
 * @param platform the image to take from an index, or empty
 */
public record Inputs(
        List<String> names, List<String> context, List<String> entries, Placement placement, String platform) {}
