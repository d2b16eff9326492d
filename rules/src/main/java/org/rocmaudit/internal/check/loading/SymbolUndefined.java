package org.rocmaudit.internal.check.loading;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.LoadFault;
import org.rocmaudit.internal.judge.load.SymbolOwners;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.PackageInfo;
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
                Node library = undefined.library();
                Finding finding = finding(failure)
                        .withDetail(library == null ? "" : library.name())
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
        return finding.withFirstFew("defined in", elsewhere)
                .fix(remedy(undefined.file().name(), library, elsewhere));
    }

    private static String remedy(String user, @Nullable Node library, List<Node> definers) {
        if (library == null) {
            return definers.isEmpty()
                    ? "ship the libraries that " + user + " was built against"
                    : "link " + user + " with the library that defines it";
        }
        if (definers.isEmpty()) {
            return "ship the release of " + LibraryRole.stem(library.name()) + " that " + user
                    + " was built against, or a later one";
        }
        return "make " + user + " load the library that defines it, in place of " + library.name();
    }

    /** The ROCm release and the package that a library is from, as far as they are known. */
    private static String release(Node library, Audit audit) {
        List<String> sources = new ArrayList<>();
        for (RuntimePart part : RuntimePart.values()) {
            if (LibraryRole.is(part, library.name())) {
                audit.runtimes().version(part, library).ifPresent(version -> sources.add(part.title() + " " + version));
            }
        }
        Origin origin = library.origin();
        if (origin.version() != null) {
            sources.add(origin.name() + " " + origin.version());
        } else {
            for (Audit each : audit.withInstalled()) {
                PackageInfo info = each.subject().packageInfo();
                if (info != null && each.subject().files().contains(library)) {
                    sources.add(info.name() + " " + info.version());
                }
            }
        }
        return String.join(", from ", sources);
    }
}
