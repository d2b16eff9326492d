package org.rocmaudit.internal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.LdSoCache;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.deb.ClearSigned;
import org.rocmaudit.internal.input.deb.ControlParser;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.PostinstLinks;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.recognise.InputReader;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.input.run.Progress;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Decompressor;
import org.rocmaudit.internal.support.http.HttpSettings;
import org.rocmaudit.internal.support.process.Workers;

/** One entry point for each parser, shared by Jazzer and the property tests. Only a clean refusal may be thrown. */
public final class FuzzTargets {
    public static final FileScanner FILES = new FileScanner(new ReadContext(
            TargetTable.bundled(),
            Limits.STANDARD,
            new Decompressor(Limits.STANDARD, true, 2),
            List.of(new Glob("k*"))));

    private static final Policy POLICY = new Policy(
            FILES.context().table(), List.of(GpuTarget.of("gfx90a")), null, HostSystem.USUAL, Long.MAX_VALUE);
    public static final ReadTools TOOLS = new ReadTools(
            FILES,
            new FactsCache(null, () -> "", warning -> {}),
            new HttpSettings(Map.of(), List.of(), Duration.ofSeconds(1), 0, false),
            new Workers(1),
            new Progress());

    private static final Oci IMAGE =
            new Oci().layer("RUN", new Tree().file("a", "b")).env("A=b");

    private FuzzTargets() {}

    /** Each parser's valid inputs, from which mutation starts. */
    public static Map<String, List<byte[]>> seeds() {
        Map<String, List<byte[]>> seeds = packagingSeeds();
        byte[] bundle = Gpu.bundle("gfx90a:xnack+", "gfx11-generic", "amdgcnspirv");
        Elf linked = Elf.hip("gfx90a")
                .needsVersion("liba.so", "A")
                .definesVersion("B")
                .rpath("$ORIGIN/$LIB")
                .interpreter("/lib/ld.so");
        seeds.put(
                "control",
                texts(
                        Deb.clean()
                                        .field("Depends", "a (>= 1:2~3) | b:any,\n c")
                                        .field("Source", "s (1)")
                                        .control() + "\nFiles:\n " + "0".repeat(32) + " 1 a b c.deb\n",
                        "for d in a b; do update-alternatives --install /x/$d n /y 1; done"));
        seeds.put("bundle", List.of(bundle, Samples.of("v5.hsaco")));
        seeds.put(
                "compressed-bundle",
                List.of(
                        Samples.of("bundled.co"),
                        Gpu.compressed(bundle, 1, Packer.ZLIB),
                        Gpu.compressed(bundle, 1, Packer.ZSTD),
                        Gpu.compressed(bundle, 2, Packer.ZLIB)));
        seeds.put(
                "offload-binary",
                Stream.of(1, 2)
                        .map(version -> Gpu.offloadBinary(version, "amdgcn-amd-amdhsa", "gfx90a", Gpu.code("gfx90a")))
                        .toList());
        seeds.put(
                "elf",
                List.of(
                        linked.bytes(),
                        linked.host(20, 32, true).bytes(),
                        Elf.library("l").split(2).bytes(),
                        Samples.of("i686.so"),
                        Samples.of("embedded.so"),
                        Samples.of("rdc.o")));
        seeds.put("kpack", List.of(Gpu.kpack("gfx90a", true, "a#0", "a#1"), Gpu.kpack("gfx90a", false, "a#0")));
        seeds.put("tensile-index", List.of(Gpu.tensileIndex("TensileLibrary_A_gfx90a", "TensileLibrary_A_fallback")));
        seeds.put("fatbin", List.of(Samples.of("nvidia.fatbin")));
        seeds.put("kernel-packs", List.of(Gpu.aks2("gfx942")));
        return seeds;
    }

    private static Map<String, List<byte[]>> packagingSeeds() {
        Map<String, List<byte[]>> seeds = new TreeMap<>();
        seeds.put("ld-so-cache", List.of(LdSoCache.of("/opt/l.so")));
        seeds.put(
                "manifests",
                List.of(
                        IMAGE.manifest(),
                        IMAGE.config(),
                        IMAGE.layout().content("index.json"),
                        IMAGE.dockerSave().content("manifest.json")));
        seeds.put(
                "overrides",
                texts(
                        "# why\nlibdemo1 [amd64 !i386] binary: field-style *[a-z]? # x\n",
                        "processor gfx1155 mach=0xf1 features=xnack products=x\nfamily f gfx1155\n"));
        seeds.put(
                "package",
                List.of(
                        Deb.clean()
                                .link("l".repeat(120), "x")
                                .bytes(Packer.PLAIN, Deb.clean().control()),
                        Samples.of("libdemo1_1.0-1_amd64.deb")));
        return seeds;
    }

    private static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    /** Writes the seeds below a directory, for Jazzer. */
    public static void main(String[] args) {
        seeds().forEach((name, inputs) -> inputs.forEach(
                seed -> new Tree().file(name + "/" + Oci.sha256(seed), seed).writeTo(Path.of(args[0]))));
    }

    public static void fuzzerTestOneInput(byte[] data) throws IOException {
        run(System.getProperty("target"), data);
    }

    /** Says whether the input was read, as opposed to refused. */
    public static boolean run(String target, byte[] data) throws IOException {
        try {
            return switch (target) {
                case "control" -> control(data);
                case "manifests" -> manifest(data);
                case "overrides" -> overrides(Names.decodeTextFile(data));
                case "package" -> audit(new Content.Packaged(DebReader.read(Cursor.over(Bytes.of(data)), FILES)));
                case "tensile-index" -> file("/lib/TensileLibrary_lazy_gfx90a.dat", data);
                default -> file(target.equals("ld-so-cache") ? "/etc/ld.so.cache" : "/lib/libfuzz.so", data);
            };
        } catch (BadInputException | UsageException refused) {
            return false;
        }
    }

    private static boolean file(String path, byte[] data) throws IOException {
        Entry sought = FILES.scan(path, Cursor.over(Bytes.of(data)));
        Entry streamed =
                FILES.scan(path, Cursor.over(new ByteArrayInputStream(data)).slice(data.length, "the file"));
        // A stream keeps no copy of GPU containers, so it alone refuses an ELF table that overlaps one.
        boolean cannotGoBack = streamed.toString().contains("overlaps the file's GPU code");
        if (!cannotGoBack && !comparable(sought).equals(comparable(streamed))) {
            throw new IllegalStateException("seeking gives " + sought + ", but streaming " + streamed);
        }
        return audit(new Content.Loose("fuzz", SubjectKind.ROOTFS, List.of(sought)));
    }

    /** The two readers meet damage in different orders, and so may word it differently. */
    private static Object comparable(Entry entry) {
        return entry.facts() != null && entry.facts().problem() != null ? "unreadable" : entry;
    }

    private static boolean control(byte[] data) throws IOException {
        String text = Names.decodeTextFile(data);
        PostinstLinks.of(text);
        ClearSigned.parse(text);
        List<Stanza> stanzas = ControlParser.parse(Cursor.over(Bytes.of(data)), name -> true, Limits.STANDARD);
        for (Stanza control : stanzas) {
            new PackageSet(stanzas).resolve(control);
            DebianVersion.compare(control.version(), control.text("Depends"));
            ListedFile.parse(control.text("Files"), "md5");
            audit(new Content.Packaged(new DebPackage(control, text, List.of())));
        }
        return true;
    }

    /** The input takes each role in turn, with digests that fit, so that it gets past their check. */
    private static boolean manifest(byte[] data) throws IOException {
        byte[] around = new String(IMAGE.manifest(), UTF_8)
                .replace(Oci.sha256(IMAGE.config()), Oci.sha256(data))
                .getBytes(UTF_8);
        Function<byte[], Tree> pointingAt =
                manifest -> Oci.layout(List.of(IMAGE), List.of(Oci.descriptor(Oci.MANIFEST_TYPE, manifest, "")))
                        .file("blobs/sha256/" + Oci.sha256(data), data)
                        .file("blobs/sha256/" + Oci.sha256(around), around);
        boolean read = false;
        for (Tree archive : List.of(
                IMAGE.layout().file("index.json", data),
                pointingAt.apply(data),
                pointingAt.apply(around),
                IMAGE.dockerSave().file("manifest.json", data))) {
            read |= new InputReader(TOOLS, ReadScope.ALL, false, Path.of("/"), new ByteArrayInputStream(archive.tar()))
                    .readAll(List.of("oci-archive:-")).get(0).contents().stream()
                            .allMatch(FuzzTargets::audit);
        }
        return read;
    }

    private static boolean overrides(String text) throws IOException {
        Entry shipped = Entry.file(FileFacts.SHIPPED_OVERRIDES + "libdemo1", 1, FileFacts.ofText(text));
        audit(new Content.Packaged(new DebPackage(
                ControlParser.first(Deb.clean().declares("gfx90a,").control()), "", List.of(shipped))));
        return text.startsWith("#")
                || TargetTable.withAdditions(Map.of("table", text))
                        .named("gfx90a")
                        .isPresent();
    }

    private static boolean audit(Content content) {
        PlacedInput input = new Assembler(List.of(), Placement.AS_IS)
                .assemble(List.of(content), List.of())
                .findFirst()
                .orElseThrow();
        Judge judge = Judge.of(input.subject(), POLICY);
        Audit audit = judge.audit();
        SubjectReport subject = new SubjectDescription(judge)
                .with(
                        Triage.ofEveryRule().sort(audit, Rules.check(audit)),
                        new SubjectDescription.Detail(true, List.of(new Glob("k*"))),
                        new SubjectDescription.Setting(input, List.of(), List.of(), List.of(), null));
        Report report = new Report(List.of(subject), List.of(), null);
        String text = CheckText.render(report, new View(null, false, true, true, true, false, false));
        if (text.chars().anyMatch(c -> c != '\n' && Character.isISOControl(c))) {
            throw new IllegalStateException("a control character reached the report");
        }
        return !report.hasUnproved();
    }
}
