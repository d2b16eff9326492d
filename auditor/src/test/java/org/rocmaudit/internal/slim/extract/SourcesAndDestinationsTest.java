package org.rocmaudit.internal.slim.extract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LoopbackServer;
import org.rocmaudit.internal.testing.Programs;

/** Whatever an extract is read from and written to, it has the same bytes, and nothing else is touched. */
class SourcesAndDestinationsTest extends CliTest {
    private static final byte[] NOISE = Out.noise(300_000);

    private static Tree files() {
        return new Tree()
                .file("bin/app", Elf.program())
                .file("share/noise", NOISE)
                .mode("share/noise", 0644)
                .link("bin/start", "app");
    }

    /** The names and contents of the result. Wrappings differ in the metadata that they can hold. */
    private String tarOf(Object... input) throws IOException {
        Path to = Files.createTempDirectory(work, "out").resolve("a.tar");
        cli.run("extract", List.of(input), "--to", to).exits(0);
        StringBuilder members = new StringBuilder();
        try (TarArchiveInputStream tar = new TarArchiveInputStream(Files.newInputStream(to))) {
            for (TarArchiveEntry member = tar.getNextEntry(); member != null; member = tar.getNextEntry()) {
                members.append(
                        member.getName() + " " + member.getLinkName() + " " + Oci.sha256(tar.readAllBytes()) + "\n");
            }
        }
        return members.toString();
    }

    @Test
    void everyWrappingGivesTheSameFiles() throws IOException {
        String expected = tarOf(files().tar());
        Oci image = new Oci().layer("COPY", files());
        for (Object input : List.of(
                files(),
                files().zip(),
                Packer.XZ.pack(files().tar()),
                new Tree()
                        .file("dist/a.tar.gz", Packer.GZIP.pack(files().tar()))
                        .zip(),
                Packer.GZIP.pack(new Tree().file("a.zip", files().zip()).tar()),
                Packer.GZIP.pack(new Tree().file("a.tar", files().tar()).tar()),
                cli.write(
                        "p.conda",
                        new Tree()
                                .file("pkg-p.tar.zst", Packer.ZSTD.pack(files().tar()))
                                .zip()),
                cli.write(
                        "p.whl",
                        new Tree()
                                .with("p.data/platlib/", files().without("bin/start"))
                                .zip()),
                image,
                image.skopeoDirectory(),
                image.layout().tar(),
                Packer.GZIP.pack(image.dockerSave().tar()))) {
            assertEquals(
                    input.equals("p.whl") ? tarOf(files().without("bin/start")) : expected,
                    tarOf(input),
                    input.toString());
        }
        assertEquals(expected, tarOf(files(), "--at", "/opt/x"));
    }

    @Test
    void laterEntriesWinAndAHardLinkKeepsWhatItWasMadeFrom() throws IOException {
        byte[] first = new Tree().file("a", "old").hardLink("b", "a").tar();
        byte[] twice = new Out()
                .raw(Arrays.copyOf(first, 3 * 512))
                .raw(new Tree().file("a", "new!").tar())
                .done();
        Oci image = new Oci()
                .layer("1", twice, twice)
                .layer("2", new Tree().hardLink("c", "b").file(".wh.b", "").hardLink("d", "c"));
        cli.run("extract", image, "--to", "out").exits(0);
        assertEquals(List.of("a", "c", "d"), ExtractTest.filesIn(cli.path("out")));
        assertEquals("new! old", Files.readString(cli.path("out/a")) + " " + Files.readString(cli.path("out/c")));
        assertTrue(Files.isSameFile(cli.path("out/c"), cli.path("out/d")));
    }

    @Test
    void registryIsAskedAgainOnlyForLayersWithAWantedFileAndMayNotChangeThem() throws IOException {
        Oci image =
                new Oci().layer("1", new Tree().file("noise", NOISE)).layer("2", new Tree().file("app", Elf.program()));
        try (LoopbackServer registry = new LoopbackServer()) {
            registry.files().put("/v2/demo/manifests/latest", image.manifest());
            image.allBlobs().forEach(blob -> registry.files().put("/v2/demo/blobs/sha256:" + Oci.sha256(blob), blob));
            List<String> command = List.of(
                    "extract",
                    "docker://" + registry.host() + "/demo",
                    "--plain-http",
                    "--no-cache",
                    "--entry",
                    "app",
                    "--to");
            cli.run(command, "out").exits(0);
            assertEquals(
                    List.of(1L, 2L),
                    Stream.of(0, 1)
                            .map(layer -> registry.log().stream()
                                    .filter(line -> line.contains(Oci.sha256(image.blob(layer))))
                                    .count())
                            .toList());
            String path = "/v2/demo/blobs/sha256:" + Oci.sha256(image.blob(1));
            registry.once(path, LoopbackServer.body(image.blob(1)));
            registry.once(path, LoopbackServer.body(Out.patched(image.blob(1), 4, 1, 7)));
            Files.createDirectory(cli.path("empty"));
            cli.run(command, "empty/second").exits(1).says("layer 2", "wrong checksum");
            assertEquals(0, cli.path("empty").toFile().list().length);
        }
    }

    @Test
    void noNameOrLinkLeadsOutOfTheDestination() throws IOException {
        Path outside = Files.createDirectory(work.resolve("outside"));
        cli.write("outside/secret", "secret");
        Tree hostile = new Tree()
                .link("up", "../outside")
                .file("up/a", "x")
                .link("absolute", outside.toString())
                .file("absolute/secret", "x")
                .file("../outside/b", "x")
                .file("later/c", "x")
                .link("later", "../outside")
                .link("file", "../outside/secret")
                .hardLink("hard", "file");
        cli.run("extract", hostile.tar(), "--to", "out").exits(0);
        cli.run(
                        "extract",
                        hostile.hardLink("stolen", "../../" + outside + "/none").tar(),
                        "--to",
                        "other")
                .exits(1);
        assertEquals(List.of("secret"), ExtractTest.filesIn(outside));
        assertEquals("secret", Files.readString(outside.resolve("secret")));
    }

    @Test
    void modesAndOddNamesAreKept() throws Exception {
        Programs.sh(work, """
                mkdir -p in/private out; cd in; echo a > $'caf\\xe9'; ln -s $'../caf\\xe9' private/link; echo b > su; mkfifo pipe
                chmod 4750 su; chmod 550 private; cd ..; tar -C in -cf in.tar .
                """);
        cli.run("extract", "in.tar", "--to", "out").exits(0);
        cli.run("extract", "in", "--to", "out.tar.zst").exits(0);
        cli.run("extract", "out.tar.zst", "--to", "again").exits(0);
        assertEquals(
                "4750\n550\na\n".repeat(2),
                Programs.sh(
                        work,
                        "for d in out again; do stat -c %a $d/su $d/private; cat $d/private/link; done; chmod -R u+w ."));
        cli.run("extract", "in", "--to", "out").exits(1).says("must be new or empty");
        cli.stdin(files().tar()).run("extract", "-", "--to", "third").exits(1).says("twice");
    }

    @Test
    void zstdIsWrittenWhereOnlyTmpdirIsUsable() throws Exception {
        Programs.run(
                        work,
                        Map.of("TMPDIR", work.toString()),
                        System.getProperty("java.home") + "/bin/java",
                        "-Djava.io.tmpdir=" + work.resolve("absent"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "org.rocmaudit.Main",
                        "extract",
                        "--no-cache",
                        cli.word(files().tar()),
                        "--to",
                        "out.tar.zst")
                .exits(0);
    }

    @Test
    void imageKeepsItsConfigurationAndOtherToolsAcceptIt() throws Exception {
        Programs.require("umoci", "skopeo");
        cli.run("extract", new Oci().layer("COPY", files()).env("A=b"), "--entry", "bin/start", "--to", "oci:slim:v1")
                .exits(0);
        String config = Programs.sh(
                work,
                "skopeo copy -q oci:slim:v1 dir:copy; umoci unpack --rootless --image slim:v1 b; skopeo inspect --config oci:slim:v1");
        assertTrue(config.contains("\"A=b\""), config);
        assertEquals(List.of("bin/app", "bin/start"), ExtractTest.filesIn(cli.path("b/rootfs")));
        cli.check("oci:slim:v1").exits(0);
    }
}
