package org.rocmaudit.internal.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.recognise.InputReader.Input;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/** Finds the options that mean nothing to an input, so that none is dropped in silence. */
final class IgnoredOptions {
    private final List<Input> readable;
    private final List<Input> context;
    private final List<String> warnings = new ArrayList<>();

    private IgnoredOptions(List<Input> inputs, List<Input> context) {
        this.readable = inputs.stream()
                .filter(input -> !input.contents().stream().allMatch(Content.Failed.class::isInstance))
                .toList();
        this.context = context;
    }

    static List<String> warnings(Inputs given, HostSystem host, List<Input> inputs, List<Input> context) {
        IgnoredOptions ignored = new IgnoredOptions(inputs, context);
        if (given.placement().at() != null) {
            ignored.warnUnless(
                    "--at is for a directory, a tarball or a single file",
                    input -> holds(input, SubjectKind::isMovable));
        }
        if (!given.scope().platform().isEmpty()) {
            ignored.warnUnless("--platform is for images", input -> holds(input, SubjectKind.IMAGE::equals));
        }
        if (given.scope().oneFileSystem()) {
            ignored.warnUnless("--one-file-system is for directories", Input::isDirectory);
        }
        if (host.glibc() != null) {
            ignored.warnFor(
                    "--max-glibc is for inputs without a glibc of their own",
                    input -> holds(input, SubjectKind::isWholeSystem));
        }
        for (Glob glob : given.scope().excluded()) {
            if (!ignored.readable.isEmpty() && !excludesAnything(glob, inputs) && !excludesAnything(glob, context)) {
                ignored.warnings.add("--exclude " + glob + " matches nothing");
            }
        }
        return ignored.warnings;
    }

    /** An option that applies to the context may be meant for that alone, and gets no warning. */
    private void warnUnless(String purpose, Predicate<Input> applies) {
        if (context.stream().noneMatch(applies)) {
            warnFor(purpose, applies.negate());
        }
    }

    private void warnFor(String purpose, Predicate<Input> ignores) {
        List<String> names = readable.stream().filter(ignores).map(Input::name).toList();
        if (!names.isEmpty()) {
            warnings.add(purpose + ", and is ignored for " + Words.firstFew(names));
        }
    }

    private static boolean excludesAnything(Glob glob, List<Input> inputs) {
        ReadScope scope = new ReadScope("", List.of(glob), false);
        return inputs.stream()
                .flatMap(input -> input.contents().stream())
                .flatMap(content -> content.statuses().stream())
                .filter(entry -> entry.whyUnopened().orElse(null) == Unopened.EXCLUDED)
                .anyMatch(entry -> scope.excludes(entry.path()));
    }

    private static boolean holds(Input input, Predicate<SubjectKind> kind) {
        return input.contents().stream()
                .anyMatch(content -> content instanceof Content.Unpackaged files && kind.test(files.kind()));
    }
}
