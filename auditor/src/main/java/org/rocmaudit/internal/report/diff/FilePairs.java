package org.rocmaudit.internal.report.diff;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.report.json.SubjectReport;

/** Finds each old file again by its path, whichever package has it now. */
final class FilePairs {
    private final Map<Shipped, Shipped> successors = new HashMap<>();
    private final Map<Shipped, Shipped> predecessors = new HashMap<>();
    private final BiPredicate<SubjectReport, SubjectReport> sameSubject;

    /** A file may change its version suffix, and a tree its top directory, so looser keys pair what is left. */
    FilePairs(List<Shipped> before, List<Shipped> after, BiPredicate<SubjectReport, SubjectReport> sameSubject) {
        this.sameSubject = sameSubject;
        List<UnaryOperator<String>> keys = List.of(
                path -> path.replaceFirst("^/usr/", "/"),
                PosixPath::withoutMinorVersions,
                path -> PosixPath.parent(path) + "/" + LibraryRole.stem(path),
                LibraryRole::stem);
        for (UnaryOperator<String> key : keys) {
            pair(before, after, key, true);
            pair(before, after, key, false);
        }
    }

    private void pair(List<Shipped> before, List<Shipped> after, UnaryOperator<String> key, boolean withinSubject) {
        Map<String, List<Shipped>> free = after.stream()
                .filter(file -> !predecessors.containsKey(file))
                .collect(Collectors.groupingBy(file -> key.apply(file.path())));
        for (Shipped old : before) {
            if (!successors.containsKey(old)) {
                free.getOrDefault(key.apply(old.path()), List.of()).stream()
                        .filter(file -> !predecessors.containsKey(file))
                        .filter(file -> withinSubject
                                ? sameSubject.test(old.owner(), file.owner())
                                : canTakeOver(old.owner(), file.owner()))
                        .max(Comparator.comparingInt(file -> commonEnd(old.path(), file.path())))
                        .ifPresent(file -> {
                            successors.put(old, file);
                            predecessors.put(file, old);
                        });
            }
        }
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

    Optional<Shipped> successor(Shipped old) {
        return Optional.ofNullable(successors.get(old));
    }

    Optional<Shipped> predecessor(Shipped current) {
        return Optional.ofNullable(predecessors.get(current));
    }
}
