package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.support.process.Tool;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LoopbackServer;
import org.rocmaudit.internal.testing.Programs;

/** A small signed repository on loopback. */
class ArchiveTest extends CliTest {
    private static final String INDEX = "/dists/sid/main/binary-amd64/Packages.xz";
    private static final String RELEASE = "/dists/sid/InRelease";

    @TempDir
    static Path keys;

    private LoopbackServer mirror;

    private static List<Deb> packages() {
        Function<String, Deb> on = name -> new Deb(name).field("Depends", "libamdhip64-6");
        return List.of(
                new Deb("libamdhip64-6")
                        .file(
                                Deb.LIB + "libamdhip64.so.6",
                                Elf.library("libhip.so").bytes()),
                on.apply("librocrand1")
                        .field("Source", "rocrand (1.0-1)")
                        .field("Version", "1.0-1+b1")
                        .declares("gfx90a gfx1100")
                        .file(
                                Deb.LIB + "librocrand.so.1",
                                Elf.library("librocrand.so.1")
                                        .bundles(Gpu.bundle("gfx90a", "gfx1100"))
                                        .bytes())
                        .file("usr/share/n", Out.noise(200_000)),
                new Deb("libhiprand1")
                        .field("Source", "hiprand")
                        .field("Depends", "librocrand1 (>= 1.0)")
                        .declares("gfx90a gfx1100")
                        .file(
                                Deb.LIB + "libhiprand.so.1",
                                Elf.library("libhiprand.so.1")
                                        .needs("librocrand.so.1")
                                        .bytes()),
                on.apply("generic").declares("gfx90a gfx11-generic").library(Elf.hip("gfx90a", "gfx11-generic")),
                new Deb("liar").declares("gfx90a").field("Maintainer", "=cmd|<script>alert(1)</script>\033[2J, \"x\""),
                new Deb("static")
                        .field("Built-Using", "rocm-device-libs (= 6)")
                        .file("usr/lib/k.co", Gpu.code("amdgcnspirv")),
                new Deb("hello").file("usr/lib/hidden.co", Gpu.code("gfx906")));
    }

    @BeforeEach
    void publish() throws Exception {
        Programs.require("gpg", "gpgv");
        if (!Files.exists(keys.resolve("key.gpg"))) {
            Programs.sh(
                    keys,
                    "export GNUPGHOME=$PWD; gpg -q --batch --passphrase '' --quick-gen-key test@example.org ed25519 sign 2>&1; gpg --export > key.gpg; gpg -a --export > key.asc");
        }
        mirror = new LoopbackServer();
        StringBuilder index = new StringBuilder();
        for (Deb deb : packages()) {
            byte[] bytes = deb.bytes();
            mirror.files().put("/pool/" + deb.name() + ".deb", bytes);
            index.append(deb.control() + "Filename: pool/" + deb.name() + ".deb\nSize: " + bytes.length + "\nSHA256: "
                    + Oci.sha256(bytes) + "\n\n");
        }
        cli.write("Packages", index.toString());
        mirror.files().put(INDEX, Packer.XZ.pack(index.toString().getBytes(UTF_8)));
        sign("Fri, 01 Jan 2100 00:00:00 UTC");
    }

    private void sign(String validUntil) throws Exception {
        byte[] index = mirror.files().get(INDEX);
        cli.write(
                "Release.txt",
                "Suite: sid\nValid-Until: " + validUntil + "\nComponents: main\nSHA256:\n " + Oci.sha256(index) + " "
                        + index.length + " main/binary-amd64/Packages.xz\n");
        mirror.files()
                .put(
                        RELEASE,
                        Programs.sh(work, "gpg --homedir " + keys + " -q --clearsign < Release.txt")
                                .getBytes(UTF_8));
    }

    @AfterEach
    void stop() {
        if (mirror != null) {
            mirror.close();
        }
    }

    @AfterAll
    static void stopAgent() throws Exception {
        Programs.run(keys, Map.of(), "sh", "-c", "gpgconf --homedir . --kill gpg-agent");
    }

    private Cli.Run archive(Object... options) {
        return cli.run(
                "archive",
                "http://" + mirror.host(),
                "--suite",
                "sid",
                "--keyring",
                keys.resolve("key.gpg"),
                List.of(options));
    }

    private long downloads() {
        return mirror.log().stream().filter(line -> line.startsWith("/pool/")).count();
    }

    @Test
    void readsEachCandidateOnceAndNothingOnTheSecondRun() {
        Cli.Run first = archive("--format", "json").exits(2);
        assertEquals(
                List.of("generic", "liar", "libamdhip64-6", "libhiprand1", "librocrand1", "static"),
                first.report().subjects().stream().map(SubjectReport::name).toList());
        assertEquals(List.of("field-without-gpu-code", "field-inherited"), first.rules());
        assertEquals(first.out(), archive("--format", "json", "--jobs", "1").out());
        assertEquals(6, downloads());
        archive("--all").says("field-missing hello", "7 of 7 packages audited");
        archive("--package", "libhip*").exits(0).says("1 of 7 packages audited, 3 read");
    }

    @Test
    void indexOnlyDownloadsNothing() {
        archive("--index-only", "--matrix")
                .exits(0)
                .says("D declares this GPU", "1 package: the index shows no sign", "only the index was read");
        assertEquals(0, downloads());
    }

    @Test
    void rebuildsComeInDependencyOrderWithoutWhatAGenericTargetServes() {
        assertEquals(
                """
                # No Sources index has rocrand, hiprand, so it is not known whether a binNMU would change the targets, or what it must wait for.
                nmu rocrand_1.0-1 . amd64 . sid . -m "Rebuild for gfx1151"
                # hiprand: it has no kernels of its own; the binNMU only renews its field
                nmu hiprand_1.0-1 . amd64 . sid . -m "Rebuild for gfx1151"
                """, archive("--expect", "gfx90a,gfx1151", "--format", "nmu").out());
        archive("--expect", "gfx1151", "--format", "ci")
                .says("generic,amd64,gfx1151,generic,generic,1.0-1,sid,unknown\n")
                .omits("rocrand");
    }

    @Test
    void textFromPackagesStaysText() {
        archive().says("\\x1b[2J").omits("\033");
        archive("--format", "csv")
                .says("liar,1.0-1,amd64,liar,\"'=cmd|<script>alert(1)</script>\\x1b[2J, \"\"x\"\"\",missing,,\n");
        archive("--format", "html").omits("<script>alert");
    }

    @Test
    void shardsMergeIntoTheWholeAndOnlyAllOfThem() {
        Report whole = archive("--format", "json", "--dist", "sid").report();
        IntStream.rangeClosed(1, 3)
                .forEach(i -> archive("--dist", "sid", "--shard", i + "/3", "--output", "json=" + i + ".json"));
        Report merged = cli.run("merge", "3.json", "1.json", "2.json", "--format", "json")
                .exits(2)
                .report();
        assertEquals(
                List.of(
                        whole.subjects(),
                        whole.archive().rebuilds(),
                        whole.archive().run().passedOver()),
                List.of(
                        merged.subjects(),
                        merged.archive().rebuilds(),
                        merged.archive().run().passedOver()));
        cli.run("merge", "1.json", "2.json").exits(1).says("exactly once");
    }

    @Test
    void baselineLeavesOnlyNewFindings() {
        archive("--output", "json=old.json").exits(2);
        archive("--baseline", "old.json", "--output", "json=new.json").exits(0).says("2 in the baseline");
        archive("--baseline", "new.json", "--expect", "gfx942").exits(2).omits("field-without-gpu-code");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpgv", "sqv"})
    void badSignatureIsRefused(String verifier) throws IOException {
        Programs.require(verifier);
        Files.createSymbolicLink(
                Files.createDirectory(work.resolve("bin")).resolve(verifier),
                Tool.find(verifier, System.getenv()).orElseThrow());
        cli.env("PATH", work.resolve("bin").toString());
        cli.run(
                        "archive",
                        "http://" + mirror.host(),
                        "--suite",
                        "sid",
                        "--keyring",
                        keys.resolve("key.asc"),
                        "--index-only")
                .exits(0);
        cli.run("archive", "http://" + mirror.host(), "--suite", "sid", "--keyring", cli.write("other.gpg", ""))
                .exits(1)
                .says("signature");
        mirror.files()
                .compute(
                        RELEASE,
                        (name, signed) -> new String(signed, UTF_8)
                                .replace("2100", "2101")
                                .getBytes(UTF_8));
        archive().exits(1).says("InRelease", "signature");
        assertEquals(0, downloads());
    }

    @Test
    void expiredOrUnsignedNeedsItsFlag() throws Exception {
        sign("Thu, 01 Jan 2015 00:00:00 UTC");
        archive().exits(1).says("--allow-expired");
        archive("--allow-expired").exits(2);
        mirror.files().remove(RELEASE);
        mirror.files().put("/dists/sid/Release", Files.readAllBytes(work.resolve("Release.txt")));
        archive("--allow-expired").exits(1).says("--allow-unsigned");
        archive("--allow-expired", "--allow-unsigned").exits(2);
    }

    @Test
    void changedIndexIsRefused() {
        mirror.files().compute(INDEX, (name, index) -> Out.patched(index, 40, 1, ~index[40]));
        archive().exits(1).says("Packages.xz: wrong checksum");
    }

    @Test
    void badPackagesAreReportedAndTheRestAudited() {
        mirror.files().compute("/pool/generic.deb", (name, deb) -> Out.patched(deb, 25, 1, '1'));
        mirror.files().remove("/pool/static.deb");
        mirror.once("/pool/librocrand1.deb", LoopbackServer.cut(mirror.files().get("/pool/librocrand1.deb"), false));
        Cli.Run run = archive("--format", "json")
                .exits(1)
                .says("pool/generic.deb: wrong checksum", "pool/static.deb: HTTP 404");
        assertEquals(
                List.of("unreadable-file", "field-without-gpu-code", "field-inherited", "unreadable-file"),
                run.rules());
    }

    @Test
    void localFormsNeedNoSuite() {
        mirror.files().forEach((path, content) -> cli.write(path.substring(1), content));
        List<String> expected = archive("--format", "json").findings();
        assertEquals(
                expected,
                cli.run("archive", ".", "--suite", "sid", "--keyring", keys.resolve("key.gpg"), "--format", "json")
                        .findings());
        assertEquals(
                expected, cli.run("archive", "Packages", "--format", "json").findings());
        assertEquals(expected, cli.run("archive", "pool", "--format", "json").findings());
        assertEquals(
                expected,
                cli.run("archive", ".", "--allow-unsigned", "--format", "json").findings());
        cli.run("archive", ".").exits(1).says("not signed");
    }

    @Test
    void pathToRocmEndsAtAGeneralPurposeLibrary() {
        BiFunction<String, String, String> stanza =
                (name, depends) -> new Deb(name).field("Depends", depends).control() + "\n";
        String index = stanza.apply("libucx0", "libamdhip64-6")
                + stanza.apply("libsmall", "libamdhip64-6")
                + stanza.apply("app", "libsmall")
                + IntStream.range(0, 150)
                        .mapToObj(i -> stanza.apply("mpi" + i, "libucx0"))
                        .collect(joining());
        cli.run("archive", cli.write("other/Packages", index), "--index-only")
                .exits(0)
                .says("3 of 153", "150 packages: their only link to ROCm is a widely used library (libucx0)");
    }
}
