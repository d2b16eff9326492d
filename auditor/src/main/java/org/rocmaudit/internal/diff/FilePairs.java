package org.rocmaudit.internal.diff;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.PosixPath;

/** Finds each old file again, in its own subject or in the package that has taken it over. */
final class FilePairs {
    private final Map<ShippedFile, ShippedFile> successors = new HashMap<>();
    private final Map<ShippedFile, ShippedFile> predecessors = new HashMap<>();
    private final ComparedReport before;
    private final ComparedReport after;

    /** A file may change its version suffix, and a tree its top directory, so looser keys pair what is left. */
    FilePairs(ComparedReport before, ComparedReport after) {
        this.before = before;
        this.after = after;
        BiPredicate<SubjectReport, SubjectReport> same =
                (old, current) -> before.keyOf(old).equals(after.keyOf(current));
        for (UnaryOperator<String> key : List.<UnaryOperator<String>>of(
                path -> path.replaceFirst("^/usr/", "/"), PosixPath::withoutMinorVersions)) {
            pair(key, same);
            pair(key, FilePairs::canTakeOver);
        }
        for (UnaryOperator<String> key : List.<UnaryOperator<String>>of(
                path -> PosixPath.parent(path) + "/" + LibraryRole.stem(path), LibraryRole::stem)) {
            pair(key, same);
            pair(key, this::replaces);
        }
    }

    private void pair(UnaryOperator<String> key, BiPredicate<SubjectReport, SubjectReport> owners) {
        Map<String, List<ShippedFile>> free = after.allFiles().stream()
                .filter(file -> !predecessors.containsKey(file))
                .collect(Collectors.groupingBy(file -> key.apply(file.path())));
        for (ShippedFile old : before.allFiles()) {
            if (!successors.containsKey(old)) {
                free.getOrDefault(key.apply(old.path()), List.of()).stream()
                        .filter(file -> !predecessors.containsKey(file) && owners.test(old.owner(), file.owner()))
                        .max(Comparator.comparingInt(file -> commonEnd(old.path(), file.path())))
                        .ifPresent(file -> {
                            successors.put(old, file);
                            predecessors.put(file, old);
                        });
            }
        }
    }

    /** Unrelated packages have files of the same name, so a name alone pairs only a package that went with a new one of its source. */
    private boolean replaces(SubjectReport old, SubjectReport current) {
        return canTakeOver(old, current)
                && (old.debian() == null
                        || current.debian() == null
                        || (old.debian().source().equals(current.debian().source())
                                && after.subject(before.keyOf(old)).isEmpty()
                                && before.subject(after.keyOf(current)).isEmpty()));
    }

    private static boolean canTakeOver(SubjectReport old, SubjectReport current) {
        return old.architecture().equals(current.architecture())
                || Stream.of(old, current)
                        .map(SubjectReport::architecture)
                        .anyMatch(name -> name.isEmpty() || name.equals("all"));
    }

    private static int commonEnd(String a, String b) {
        String left = PosixPath.parent(a);
        String right = PosixPath.parent(b);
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
