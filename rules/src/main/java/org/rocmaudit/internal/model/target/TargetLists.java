package org.rocmaudit.internal.model.target;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Reads lists of expected targets: the bundled ones, and files in the format of pkg-rocm-tools' build-targets. */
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
            throw new UsageException(
                    fileName + ": this file should list GPU targets, such as gfx90a, but names no target");
        }
        return targets;
    }

    /** The bundled copy of a distribution's list. */
    public static List<GpuTarget> ofDistribution(String name) {
        return find(name)
                .orElseThrow(() -> Spelling.unknown(
                        "distribution",
                        name,
                        distributions()
                                .flatMap(line -> Words.split(line.first(), ",").stream())
                                .toList()));
    }

    /** Whether this is a suite that no list is named after, such as resolute-proposed, and so no slip of the pen. */
    public static boolean isSuiteWithoutList(String name) {
        return find(name).isEmpty()
                && name.matches("UNRELEASED|(old)*stable|[a-z]+-(proposed|updates|security|backports).*");
    }

    /** The distribution whose list rocm-target-arch takes for a suite without one. It does not shorten a name. */
    public static String fallBack(String suite, Consumer<String> notices) {
        notices.accept("pkg-rocm-tools has no list for " + suite + ", and falls back to that of unstable");
        return "unstable";
    }

    public static Optional<List<GpuTarget>> find(String distribution) {
        return distributions()
                .filter(line -> Words.split(line.first(), ",").contains(distribution))
                .findFirst()
                .map(line -> line.from(1).stream().map(GpuTarget::of).toList());
    }

    private static Stream<DataLine> distributions() {
        return DataLine.parse(Resources.text("distributions.txt")).stream();
    }
}
