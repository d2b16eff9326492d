package org.rocmaudit.internal.slim.extract;

import java.io.IOException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Bytes;

/** Finds the records of dpkg, pip and conda among the files, and corrects them to match the result. */
final class PackageRecords {
    /** A record comes after those that it may list: conda lists a RECORD, and that the RECORD of a vendored package. */
    static final Comparator<String> ORDER = Comparator.comparing(
                    (String path) -> Kind.of(path).orElseThrow())
            .thenComparing(path -> -PosixPath.components(path).size())
            .thenComparing(Comparator.naturalOrder());

    /** The directories that are merged into the top when a wheel is unpacked. */
    private static final Pattern MERGED = Pattern.compile("^[^/]+\\.data/(?:purelib|platlib)/");

    private final Plan plan;
    private final ListedFiles files;
    private final boolean needsSums;
    private @Nullable DpkgRecords dpkg;
    private int droppedSignatures;

    /**
     * What the records are corrected to.
     *
     * @param whole the input before --without
     * @param kept the paths of the result
     * @param toWheel whether the result is a wheel, whose own RECORD is left to {@link NewWheel}
     */
    record Plan(
            Subject whole, Set<String> kept, Thinning thinning, boolean toWheel, Changes changes, List<String> notes) {}

    private enum Kind {
        PIP(".*\\.dist-info/RECORD"),
        PIP_SIGNATURE(PipRecord.SIGNATURE),
        CONDA_LIST(".*/info/files"),
        CONDA_JSON(".*/(conda-meta/[^/]+|info/paths)\\.json"),
        DPKG_LIST("/var/lib/dpkg/.*\\.list"),
        DPKG_CHECKSUMS("/var/lib/dpkg/.*\\.md5sums"),
        DPKG_STATUS("/var/lib/dpkg/status(\\.d/[^/]+)?");

        private final Pattern paths;

        Kind(String paths) {
            this.paths = Pattern.compile(paths);
        }

        static Optional<Kind> of(String path) {
            return Stream.of(values())
                    .filter(kind -> kind.paths.matcher(path).matches())
                    .findFirst();
        }
    }

    PackageRecords(Plan plan) {
        this.plan = plan;
        files = new ListedFiles(plan.whole(), plan.kept());
        needsSums = plan.kept().stream().anyMatch(path -> Kind.of(path).isPresent());
    }

    static boolean isRecord(Node file) {
        boolean isStrayInfo = file.parent().name().equals("info")
                && !file.path().startsWith("/var/lib/dpkg/")
                && !file.parent().hasChild("index.json");
        return !isStrayInfo && Kind.of(file.path()).isPresent();
    }

    void takeChecksums(List<Node> names, Bytes content) throws IOException {
        if (needsSums) {
            files.noteRewritten(names, content);
        }
    }

    /** Empty for a signature that no longer holds. Records must be given in their {@link #ORDER}. */
    Optional<String> updated(Node record, String text, Map<Node, FileFacts> rewritten) throws IOException {
        String top = record.parent().parent().path();
        if (plan.toWheel() && record.parent().parent().isRoot() && record.name().startsWith("RECORD")) {
            return Optional.of(text);
        }
        return switch (Kind.of(record.path()).orElseThrow()) {
            case PIP -> Optional.of(correctedRecord(record, text));
            case PIP_SIGNATURE -> stillSigns(record) ? Optional.of(text) : Optional.empty();
            case CONDA_LIST -> Optional.of(files.withoutLeftOut(text, top));
            case CONDA_JSON -> Optional.of(correctedJson(record, text, top));
            case DPKG_LIST -> Optional.of(files.withoutLeftOut(text, ""));
            case DPKG_CHECKSUMS -> Optional.of(DpkgRecords.correctedChecksums(text, files));
            case DPKG_STATUS -> Optional.of(dpkg(rewritten).correctedStatus(text));
        };
    }

    private DpkgRecords dpkg(Map<Node, FileFacts> rewritten) {
        if (dpkg == null) {
            dpkg = new DpkgRecords(plan.whole(), files, rewritten, plan.thinning());
        }
        return dpkg;
    }

    private String correctedJson(Node record, String text, String top) throws IOException {
        try {
            return CondaRecords.corrected(text, top, files);
        } catch (BadInputException e) {
            plan.notes().add("copied " + record.path() + " uncorrected, as it is " + Failures.describe(e));
            return text;
        }
    }

    private String correctedRecord(Node record, String text) {
        String top = record.parent().parent().path();
        String corrected = PipRecord.corrected(text, listed -> {
            String merged = MERGED.matcher(listed.path()).replaceFirst("");
            // A wheel that unzip unpacked still has its .data directory.
            boolean isInPlace =
                    plan.whole().tree().findEntry(top + "/" + listed.path()).isPresent();
            PipRecord.Row row = isInPlace ? listed : listed.movedTo(merged);
            String path = top + "/" + row.path();
            return files.isLeftOut(path)
                    ? Optional.empty()
                    : Optional.of(files.newSums(path)
                            .map(sums ->
                                    PipRecord.Row.of(row.path(), HexFormat.of().parseHex(sums.sha256()), sums.size()))
                            .orElse(row));
        });
        return corrected.equals(text)
                ? text
                : PipRecord.withoutSignatures(corrected, record.parent().name() + "/");
    }

    private boolean stillSigns(Node signature) {
        String record = signature.parent().path() + "/RECORD";
        return !files.isLeftOut(record) && files.newSums(record).isEmpty();
    }

    /** {@code shown} is the signature's path in the result. */
    void dropSignature(String path, String shown) {
        files.noteDropped(path);
        droppedSignatures++;
        plan.changes().note(Changes.Action.REMOVED, shown);
        plan.notes().add("dropped the signature " + shown + ", which no longer holds");
    }

    int droppedSignatures() {
        return droppedSignatures;
    }
}
