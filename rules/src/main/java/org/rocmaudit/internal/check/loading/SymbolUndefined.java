package org.rocmaudit.internal.check.loading;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.SymbolOwners;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Words;

/** A symbol for which ld.so would find no definition. */
public final class SymbolUndefined extends Rule {
    private static final int MOST_LISTED = 40;

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (ClosureReview.Failure failure : audit.closures().failures()) {
            if (failure.fault() instanceof LoadFault.SymbolsUndefined undefined) {
                Finding finding = finding(failure)
                        .withDetail(
                                undefined.library() == null
                                        ? ""
                                        : undefined.library().name())
                        .withAmount(undefined.symbols().size())
                        .withParts(undefined.symbols());
                if (!failure.root().equals(failure.place())) {
                    finding = finding.with("loaded by", failure.root().path());
                }
                report.accept(explained(finding, undefined, audit));
            }
        }
    }

    private static Finding explained(Finding bare, LoadFault.SymbolsUndefined undefined, Audit audit) {
        Finding finding = bare;
        List<Symbols.Reference> symbols = undefined.symbols();
        if (symbols.size() > Words.FIRST_FEW) {
            finding = finding.with(
                    Words.count(symbols.size(), "symbol"),
                    Words.spaced(symbols.subList(0, Math.min(MOST_LISTED, symbols.size())))
                            + (symbols.size() > MOST_LISTED ? " ..." : ""));
        }
        if (symbols.stream().anyMatch(symbol -> SymbolOwners.isOwnBundle(symbol.name()))) {
            return finding.fix("its GPU code was never linked; link it with clang++ -fgpu-rdc --hip-link");
        }
        Node library = undefined.library();
        String release = library == null ? "" : release(library, audit);
        if (!release.isEmpty()) {
            finding = finding.with("library", release);
        }
        Abi abi = undefined.file().elf().orElseThrow().abi();
        List<Node> elsewhere = symbols.stream()
                .flatMap(symbol -> audit.closures().definers(symbol).stream())
                .filter(file -> !file.isSameFile(undefined.file())
                        && file.elf().orElseThrow().abi().equals(abi))
                .distinct()
                .toList();
        if (!elsewhere.isEmpty()) {
            return finding.with("defined in", Words.firstFew(elsewhere))
                    .fix(
                            library == null
                                    ? "link " + undefined.file().name() + " with the library that defines it"
                                    : "make " + undefined.file().name()
                                            + " load the library that defines it, in place of " + library.name());
        }
        return finding.fix(
                library == null
                        ? "ship the libraries that " + undefined.file().name() + " was built against"
                        : "ship the release of " + LibraryRole.stem(library.name()) + " that "
                                + undefined.file().name() + " was built against, or a later one");
    }

    /** The ROCm release and the package that a library is from, as far as they are known. */
    private static String release(Node library, Audit audit) {
        Stream<String> ofRuntime = Stream.of(RuntimePart.values())
                .filter(part -> LibraryRole.is(part, library.name()))
                .flatMap(part ->
                        audit.runtimes().version(part, library).map(version -> part.title() + " " + version).stream());
        Origin origin = library.origin();
        Stream<String> ofPackage = origin.version() != null
                ? Stream.of(origin.name() + " " + origin.version())
                : audit.withInstalled().stream()
                        .map(Audit::subject)
                        .filter(subject -> subject.files().contains(library))
                        .flatMap(subject -> Stream.ofNullable(subject.packageInfo()))
                        .map(info -> info.name() + " " + info.version());
        return Stream.concat(ofRuntime, ofPackage).collect(Collectors.joining(", from "));
    }
}
