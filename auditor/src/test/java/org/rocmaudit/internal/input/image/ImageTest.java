package org.rocmaudit.internal.input.image;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

class ImageTest extends CliTest {
    private static final Tree BASE = new Tree()
            .link("lib", "usr/lib")
            .file("usr/lib/libx.so.1", Elf.library("libx.so.1"))
            .file("noise", Out.noise(100_000));
    private static final Tree APP =
            new Tree().file("lib/libdemo.so.1", Elf.hip("gfx90a").needs("libx.so.1"));

    private static Oci image() {
        return new Oci().layer("ADD base", BASE).layer("COPY app", APP);
    }

    private List<Path> cacheEntries() throws IOException {
        try (Stream<Path> files = Files.walk(work)) {
            return files.filter(file -> file.toString().endsWith(".json.gz")).toList();
        }
    }

    @Test
    void everyTransportAndCompressionGivesTheSameFacts() {
        SubjectReport expected = cli.check(image()).exits(0).subject();
        assertEquals("/usr/lib/libdemo.so.1", expected.files().get(0).path());
        Oci mixed = new Oci()
                .layer("ADD base", BASE.tar(), Packer.ZSTD.pack(BASE.tar()))
                .layer("COPY app", APP.tar(), APP.tar());
        byte[] saved = image().dockerSave().tar();
        cli.stdin(Packer.GZIP.pack(image().layout().tar()));
        for (Object input : List.of(
                mixed,
                image().layout().tar(),
                saved,
                Packer.XZ.pack(saved),
                "-",
                "oci:" + cli.word(image()) + ":latest",
                "docker-archive:" + cli.word(saved) + ":demo:latest",
                "oci-archive:" + cli.word(image().layout().tar()))) {
            SubjectReport subject = cli.check(input).exits(0).subject();
            assertEquals(
                    List.of(SubjectKind.IMAGE, expected.files(), expected.closure()),
                    List.of(subject.kind(), subject.files(), subject.closure()));
        }
    }

    @Test
    void findingsNameTheLayersThatAddedAndRemoved() {
        cli.run("check", image().layer("RUN rm libx", new Tree().file("usr/lib/.wh.libx.so.1", "")))
                .exits(2)
                .says("added by   layer 2: COPY app", "removed by layer 3: RUN rm libx");
    }

    @Test
    void whiteoutsSpareTheirOwnLayerAndHardLinksOutliveTheirTarget() {
        Tree link = new Tree().hardLink("opt/kept.so", "usr/lib/libdemo.so.1");
        Tree opaque =
                new Tree().file("usr/lib/libx.so.1", Elf.library("libx.so.1")).file("usr/lib/.wh..wh..opq", "");
        SubjectReport subject = cli.check(image().layer("ln", link).layer("opaque", opaque))
                .exits(0)
                .subject();
        assertEquals(
                List.of("/opt/kept.so"),
                subject.files().stream().map(FileReport::path).toList());
        Tree replaced = new Tree().directory("lib").file("lib/.wh..wh..opq", "");
        assertEquals(
                List.of("gfx90a"),
                cli.check(image().layer("mkdir", replaced)).subject().built());
    }

    @Test
    void readsTheUnterminatedLayersOfUmociInsertButNoOtherCutOne() throws Exception {
        Programs.require("umoci");
        String files = cli.word(new Tree().file("a.co", Gpu.code("gfx90a")).file("b.co", Gpu.code("gfx942")));
        Programs.sh(
                work,
                "umoci init --layout o; umoci new --image o:a; umoci insert --rootless --image o:a " + files
                        + " /opt; umoci insert --rootless --image o:a --whiteout /opt/b.co");
        assertEquals(List.of("gfx90a"), cli.check("o").exits(0).subject().built());
        byte[] cut = Arrays.copyOf(BASE.tar(), 512);
        cli.check(new Oci().layer("ADD", cut, cut)).exits(1).says("no end record");
    }

    @Test
    void environmentFeedsTheClosure() {
        Tree files = new Tree()
                .file("app", Elf.program().needs("libx.so.1"))
                .file("opt/x/libx.so.1", Elf.library("libx.so.1"));
        cli.check(new Oci().layer("COPY", files)).exits(2);
        cli.check(new Oci().layer("COPY", files).env("LD_LIBRARY_PATH=/opt/x:")).exits(0);
    }

    @Test
    void indexNeedsAChoiceAndSkipsAttestations() {
        Oci arm = new Oci()
                .layer("COPY", new Tree().file("a.co", Gpu.code("gfx942")))
                .architecture("arm64");
        BiFunction<Oci, String, String> on = (image, name) -> Oci.descriptor(
                Oci.MANIFEST_TYPE,
                image.manifest(),
                ",\"platform\":{\"os\":\"linux\",\"architecture\":\"" + name + "\"}");
        Tree both = Oci.layout(List.of(image(), arm), List.of(on.apply(image(), "amd64"), on.apply(arm, "arm64")));
        cli.check(both).exits(1).says("2 images match", "linux/amd64, linux/arm64");
        assertEquals(
                List.of("gfx942"),
                cli.check(both, "--platform", "linux/arm64").subject().built());
        cli.check(Oci.layout(List.of(image(), arm), List.of(on.apply(image(), "amd64"), on.apply(arm, "unknown"))))
                .exits(0);
        cli.check(image(), "--platform", "linux/arm64").exits(1).says("no image in it has");
    }

    @Test
    void installedPackagesAreHeldAgainstTheirOwnFiles() {
        String status = Stream.of(
                        new Deb("liar").declares("gfx90a gfx942"),
                        new Deb("amd1"),
                        new Deb("amd2"),
                        new Deb("gone").declares("gfx90a").field("Status", "deinstall ok config-files"))
                .map(Deb::control)
                .collect(joining("\n"));
        Tree files = new Tree()
                .link("lib", "usr/lib")
                .file("var/lib/dpkg/status", status)
                .file("var/lib/dpkg/status.d/amd3", new Deb("amd3").control())
                .file("var/lib/dpkg/status.d/amd3.md5sums", "0  opt/c.co\n")
                .file("var/lib/dpkg/info/liar:amd64.list", "/.\n/lib\n/lib/a.so\n")
                .file("var/lib/dpkg/diversions", "/lib/a.so\n/lib/a.so.real\nother\n")
                .file("var/lib/dpkg/info/amd1.list", "/opt/a.co\n")
                .file("var/lib/dpkg/info/amd2.list", "/opt/b.co\n")
                .file("var/lib/dpkg/info/gone.list", "/etc\n")
                .file("usr/lib/a.so.real", Elf.hip("gfx90a"))
                .file("usr/lib/a.so", Elf.hip("gfx1100"))
                .file("opt/rocm/core-10.0/.info/version", "10.0.1\n");
        Stream.of("a", "b", "c").forEach(name -> files.file("opt/" + name + ".co", Gpu.code("gfx950")));
        Cli.Run run =
                cli.check(new Oci().layer("RUN", files), "--expect", "gfx950").exits(2);
        assertEquals(
                List.of(
                        "expected-target-missing /usr/lib/a.so: cannot run on gfx950",
                        "field-missing GPU code and no X-ROCm-GPU-Architecture field in 3 installed packages",
                        "declared-target-missing declares gfx942 but ships no code for it"),
                run.findings());
        assertEquals(
                List.of(List.of("gfx1100"), "10.0.1"),
                List.of(run.subject().built(), run.subject().release().rocmRelease()));
    }

    @Test
    void badLayersAreRefusedAndNeverCached() throws IOException {
        Oci single = new Oci().layer("ADD", BASE);
        String blob = "blobs/sha256/" + Oci.sha256(single.blob(0));
        cli.check(single.layout().file(blob, Out.patched(single.blob(0), 5, 1, 9)))
                .exits(1)
                .says("layer 1 (sha256:", "wrong checksum");
        cli.check(single.layout().file(blob, Arrays.copyOf(single.blob(0), 70_000)))
                .exits(1)
                .says("truncated");
        cli.check(single.layout().without(blob)).exits(1).says("is missing");
        cli.check(Packer.GZIP.pack(single.layout().without(blob).tar()))
                .exits(1)
                .says("is missing");
        cli.check(new Oci().layer("ADD", APP.tar(), single.blob(0))).exits(1).says("wrong checksum");
        cli.check(single.layout().file("blobs/sha256/" + Oci.sha256(single.config()), "{}"))
                .exits(1)
                .says("configuration sha256:");
        cli.check(single.layout().without("index.json").tar()).exits(1).says("not an image");
        cli.check(new Oci()).exits(1).says("no layers");
        assertEquals(List.of(), cacheEntries());
    }

    @Test
    void cacheNeverHidesDamageToItselfOrToTheImage() throws IOException {
        String layout = cli.word(image());
        String expected = cli.check(layout, "--no-cache").out();
        assertEquals(List.of(), cacheEntries());
        assertEquals(expected, cli.check(layout).out());
        assertEquals(expected, cli.check(layout).out());
        assertEquals(2, cacheEntries().size());
        for (Path entry : cacheEntries()) {
            byte[] stored = Files.readAllBytes(entry);
            Files.write(entry, Out.patched(stored, stored.length / 2, 1, ~stored[stored.length / 2]));
        }
        assertEquals(expected, cli.check(layout).out());
        cli.write(layout + "/blobs/sha256/" + Oci.sha256(image().blob(0)), Out.patched(image().blob(0), 5, 1, 9));
        cli.check(layout).exits(1).says("wrong checksum");
    }

    @Test
    void cacheIsBoundedAndOptional() throws IOException {
        cli.check(image(), "--limit", "cache-size=1").exits(0);
        assertEquals(List.of(), cacheEntries());
        Cli.Run run = cli.env(
                        "XDG_CACHE_HOME", cli.path(cli.write("a-file", "")).toString())
                .check(image())
                .exits(0)
                .says("cannot write the cache");
        assertEquals(1, run.err().lines().count());
    }
}
