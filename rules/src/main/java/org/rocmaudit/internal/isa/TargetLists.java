package org.rocmaudit.internal.isa;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.text.DataLine;
import org.rocmaudit.internal.text.Resources;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** Lists of expected targets, in the format of pkg-rocm-tools' build-targets files. */
public final class TargetLists {
    private TargetLists() {}

    public static List<GpuTarget> parse(String fileName, String text, TargetTable table) {
        List<GpuTarget> targets = new ArrayList<>();
        for (DataLine line : DataLine.parse(text)) {
            try {
                targets.addAll(table.select(Words.spaced(line.words())));
            } catch (UsageException e) {
                throw new UsageException(fileName + ":" + line.number() + ": " + e.getMessage());
            }
        }
        if (targets.isEmpty()) {
            throw new UsageException(fileName + ": the list names no target");
        }
        return targets;
    }

    /** The bundled copy of a distribution's list. */
    public static List<GpuTarget> ofDistribution(String name) {
        List<String> known = new ArrayList<>();
        for (DataLine line : DataLine.parse(Resources.text("distributions.txt"))) {
            known.addAll(Words.split(line.first(), ","));
            if (known.contains(name)) {
                return line.from(1).stream().map(GpuTarget::of).toList();
            }
        }
        throw Spelling.unknown("distribution", name, known);
    }
}
