package org.rocmaudit.internal.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.recognise.InputReader;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/** Finds the options that mean nothing to an input, so that none is dropped in silence. */
final class IgnoredOptions {
    private IgnoredOptions() {}

    static List<String> warnings(
            Inputs given, HostSystem host, List<InputReader.Input> inputs, List<InputReader.Input> context) {
        List<InputReader.Input> read = inputs.stream()
                .filter(input -> !input.contents().stream().allMatch(Content.Failed.class::isInstance))
                .toList();
        List<String> warnings = new ArrayList<>();
        BiConsumer<String, Predicate<InputReader.Input>> require = (option, applies) -> {
            // An option may well be meant for the context alone.
            List<String> names = context.stream().anyMatch(applies)
                    ? List.of()
                    : read.stream()
                            .filter(applies.negate())
                            .map(InputReader.Input::name)
                            .toList();
            if (!names.isEmpty()) {
                warnings.add(option + ", and is ignored for " + Words.firstFew(names));
            }
        };
        if (given.placement().at() != null) {
            require.accept("--at places a tree or a file", input -> holds(input, SubjectKind::isMovable));
        }
        if (!given.wanted().platform().isEmpty()) {
            require.accept("--platform chooses an image", input -> holds(input, SubjectKind.IMAGE::equals));
        }
        if (given.wanted().oneFileSystem()) {
            require.accept("--one-file-system bounds a directory", InputReader.Input::isDirectory);
        }
        List<String> systems = read.stream()
                .filter(input -> holds(input, SubjectKind::isWholeSystem))
                .map(InputReader.Input::name)
                .toList();
        if (host.glibc() != null && !systems.isEmpty()) {
            warnings.add("--max-glibc is for inputs without a glibc of their own, and is ignored for "
                    + Words.firstFew(systems));
        }
        List<String> excluded = Stream.concat(inputs.stream(), context.stream())
                .flatMap(input -> input.contents().stream())
                .filter(any -> !given.wanted().excluded().isEmpty())
                .flatMap(content -> content.entries().stream())
                .filter(entry -> entry.whyUnopened().orElse(null) == Unopened.EXCLUDED)
                .map(Entry::path)
                .toList();
        for (Glob glob : given.wanted().excluded()) {
            if (!read.isEmpty() && excluded.stream().noneMatch(new ReadScope("", List.of(glob), false)::excludes)) {
                warnings.add("--exclude " + glob + " matches nothing");
            }
        }
        return warnings;
    }

    private static boolean holds(InputReader.Input input, Predicate<SubjectKind> kind) {
        return input.contents().stream()
                .anyMatch(content -> content instanceof Content.Unpackaged files && kind.test(files.kind()));
    }
}
