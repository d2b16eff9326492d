package org.rocmaudit.internal.diff;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.PosixPath;

/** Pairs each old file with its new version, in the same subject or in a package that has taken it over. */
final class FilePairs {
    private final IdentityHashMap<ShippedFile, ShippedFile> successors = new IdentityHashMap<>();
    private final IdentityHashMap<ShippedFile, ShippedFile> predecessors = new IdentityHashMap<>();
    private final ComparedReport before;
    private final ComparedReport after;

    /** A file may change its version suffix, and a tree its top directory, so ever looser keys pair what is left. */
    FilePairs(ComparedReport before, ComparedReport after) {
        this.before = before;
        this.after = after;
        pairBy(path -> path.replaceFirst("^/usr/", "/"), FilePairs::architecturesFit);
        pairBy(PosixPath::withoutMinorVersions, FilePairs::architecturesFit);
        pairBy(path -> PosixPath.parent(path) + "/" + LibraryRole.stem(path), this::ownerIsReplaced);
        pairBy(LibraryRole::stem, this::ownerIsReplaced);
    }

    /** Pairs files within one subject first, and then across the subjects that {@code mayMove} allows. */
    private void pairBy(UnaryOperator<String> keyOfPath, BiPredicate<ShippedFile, ShippedFile> mayMove) {
        pair(keyOfPath, (old, current) -> old.ownerKey().equals(current.ownerKey()));
        pair(keyOfPath, mayMove);
    }

    private void pair(UnaryOperator<String> keyOfPath, BiPredicate<ShippedFile, ShippedFile> mayPair) {
        Map<String, List<ShippedFile>> unpaired = after.allFiles().stream()
                .filter(file -> !predecessors.containsKey(file))
                .collect(Collectors.groupingBy(file -> keyOfPath.apply(file.path())));
        for (ShippedFile old : before.allFiles()) {
            if (!successors.containsKey(old)) {
                unpaired.getOrDefault(keyOfPath.apply(old.path()), List.of()).stream()
                        .filter(file -> !predecessors.containsKey(file) && mayPair.test(old, file))
                        .max(Comparator.comparingInt(file -> commonSuffixOfDirectories(old.path(), file.path())))
                        .ifPresent(file -> {
                            successors.put(old, file);
                            predecessors.put(file, old);
                        });
            }
        }
    }

    /** Unrelated packages share file names, so the old package must be gone, and the other new and of its source. */
    private boolean ownerIsReplaced(ShippedFile old, ShippedFile current) {
        SubjectReport.Debian oldPackage = old.owner().debian();
        SubjectReport.Debian newPackage = current.owner().debian();
        if (oldPackage == null || newPackage == null) {
            return true;
        }
        return architecturesFit(old, current)
                && oldPackage.source().equals(newPackage.source())
                && after.subject(old.ownerKey()) == null
                && before.subject(current.ownerKey()) == null;
    }

    private static boolean architecturesFit(ShippedFile old, ShippedFile current) {
        return !Report.areSeveralArchitectures(
                Stream.of(old.owner().architecture(), current.owner().architecture()));
    }

    private static int commonSuffixOfDirectories(String path, String otherPath) {
        String left = PosixPath.parent(path);
        String right = PosixPath.parent(otherPath);
        int common = 0;
        while (common < Math.min(left.length(), right.length())
                && left.charAt(left.length() - 1 - common) == right.charAt(right.length() - 1 - common)) {
            common++;
        }
        return common;
    }

    Optional<ShippedFile> successor(ShippedFile old) {
        return Optional.ofNullable(successors.get(old));
    }

    Optional<ShippedFile> predecessor(ShippedFile current) {
        return Optional.ofNullable(predecessors.get(current));
    }
}
