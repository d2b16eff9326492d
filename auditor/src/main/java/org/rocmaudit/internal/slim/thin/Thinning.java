package org.rocmaudit.internal.slim.thin;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.gpu.BundleReader;
import org.rocmaudit.internal.input.gpu.CompressedBundleReader;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.slim.needs.TargetFiles;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.process.Workers;

/**
 * Rewrites files for extract's --thin and --strip options. Each result is scanned again, and the original is kept
 * unless the result has the same code for the wanted GPUs and links in the same way.
 */
public record Thinning(TargetFiles targets, boolean thin, boolean strip, FileScanner scanner) {
    /**
     * What to write for a file.
     *
     * @param facts the facts of the new content; null if the content is the original
     * @param obstacle why the file could not be rewritten, or null
     */
    public record Outcome(
            Bytes content,
            @Nullable FileFacts facts,
            @Nullable String obstacle) {}

    public boolean appliesTo(Node file) {
        return shouldThin(file) || (strip && targets.savedByStripping(file, thin) > 0);
    }

    /** False if the facts show already that the file would be copied whole. Other obstacles show only in its bytes. */
    public static boolean mayRewrite(Node file) {
        return file.facts().code().stream().allMatch(group -> group.member().isEmpty())
                && file.elf().map(HostThinner::accepts).orElse(true);
    }

    private boolean shouldThin(Node file) {
        return thin && targets.savedByThinning(file) > 0;
    }

    /** The outcome's content can be read only for as long as the receiver runs. */
    public <T> T rewrite(Node file, Cursor content, Workers.IoFunction<Outcome, T> receiver) throws IOException {
        try (FileChannel scratch = TempFiles.unnamedFile()) {
            BundleThinner bundles = new BundleThinner(
                    shouldThin(file) ? targets::serves : any -> true, strip, scanner.context(), scratch);
            return Spool.withRandomAccess(
                    content, scanner.context().limits(), original -> receiver.apply(outcome(file, original, bundles)));
        }
    }

    private Outcome outcome(Node file, Bytes original, BundleThinner bundles) throws IOException {
        try {
            Bytes result = rewritten(file, original, bundles);
            return result.size() < original.size()
                    ? new Outcome(result, rescan(file, result), null)
                    : new Outcome(original, null, "it would be no smaller");
        } catch (BadInputException refusal) {
            return new Outcome(original, null, Failures.describe(refusal));
        }
    }

    private static Bytes rewritten(Node file, Bytes original, BundleThinner bundles) throws IOException {
        if (file.elf().isPresent()) {
            if (!mayRewrite(file)) {
                throw new BadInputException("it is not a linked program or library for amd64, arm64 or ppc64el");
            }
            return HostThinner.thin(original, bundles);
        }
        ByteBuffer head = original.read(0, (int) Math.min(original.size(), BundleReader.MAGIC.length()), "its start");
        if (Binary.has(head, 0, ElfLayout.MAGIC)) {
            return DwarfStripper.strip(original, bundles.context().limits());
        }
        if (!Binary.has(head, 0, BundleReader.MAGIC) && !Binary.has(head, 0, CompressedBundleReader.MAGIC)) {
            throw new BadInputException("its code is inside an archive or a compressed file");
        }
        return bundles.thinAll(original).content();
    }

    private FileFacts rescan(Node file, Bytes result) throws IOException {
        FileFacts facts = requireNonNullElse(
                scanner.scan(file.path(), Cursor.over(result)).facts(), FileFacts.NONE);
        if (facts.problem() != null) {
            throw new BadInputException("the result could not be read: " + facts.problem());
        }
        if (!wantedCode(facts).equals(wantedCode(file.facts())) || !linksAlike(linkage(facts), linkage(file.facts()))) {
            throw new BadInputException("the result would not hold the same code, or not load in the same way");
        }
        return facts;
    }

    private List<String> wantedCode(FileFacts facts) {
        return facts.code().stream()
                .flatMap(group -> group.entries().stream())
                .filter(code -> targets.serves(code.target()))
                .map(code ->
                        code.target() + " " + code.kernels() + " " + code.damage() + " " + (strip ? 0 : code.size()))
                .toList();
    }

    private static Linkage linkage(FileFacts facts) {
        return facts.elf() == null ? Linkage.NONE : facts.elf().linkage();
    }

    private static boolean linksAlike(Linkage a, Linkage b) {
        return a.symbols().equals(b.symbols())
                && a.needed().size() == b.needed().size()
                && Objects.equals(a.mapping().defect(), b.mapping().defect());
    }
}
