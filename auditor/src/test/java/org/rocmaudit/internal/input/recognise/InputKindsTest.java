package org.rocmaudit.internal.input.recognise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.scan.DiskDirectory;
import org.rocmaudit.internal.input.scan.DiskReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.process.Workers;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.FuzzTargets;
import org.rocmaudit.internal.testing.Programs;

/** Every file given is opened, or the report says that it was not. */
class InputKindsTest extends CliTest {
    private static final byte[] RPM =
            new Out().text("\355\253\356\333").align(96).done();

    private static Tree code() {
        return new Tree().file("lib/a.co", Gpu.code("gfx90a"));
    }

    private static List<String> subjects(Cli.Run run) {
        return run.report().subjects().stream()
                .map(subject -> Words.label(subject.kind()) + " " + subject.name())
                .toList();
    }

    private List<Cli.Run> inEveryForm(Tree tree, Object... options) {
        return Stream.of(tree, tree.zip(), tree.tar(), Packer.XZ.pack(tree.tar()))
                .map(form -> cli.check(form, List.of(options)))
                .toList();
    }

    private String wheel(String project, Tree files) {
        return cli.write(
                project + "-1-py3-none-any.whl",
                files.file(project + "-1.dist-info/WHEEL", "").zip());
    }

    @Test
    void holderStandsForWhatItHoldsAndForTheTreeAroundThat() {
        Tree holder = new Tree()
                .file("out/a.deb", Deb.clean().bytes())
                .file("out/._a.deb", "attributes")
                .file("log.gz", Packer.GZIP.pack(new byte[] {'a'}))
                .file("a.jar", new Tree().file("A", "text").zip());
        inEveryForm(holder).forEach(run -> assertEquals(List.of("package libdemo1"), subjects(run.exits(0))));
        holder.file("b.tar.gz", Packer.GZIP.pack(code().tar())).with("", code()).writeTo(work.resolve("d"));
        assertEquals(
                List.of("tree d", "tree d/b.tar.gz", "package libdemo1"),
                subjects(cli.check("d").exits(0)));
    }

    @Test
    void imageIsKnownInEveryShapeAndRecordsItsManifest() {
        Oci image = new Oci().layer("COPY", code());
        for (Tree shape : List.of(image.layout(), image.skopeoDirectory(), image.dockerSave())) {
            for (String folder : List.of("", "top/")) {
                for (Cli.Run run : inEveryForm(new Tree().with(folder, shape))) {
                    assertEquals(1, subjects(run.exits(0)).size());
                    assertEquals(SubjectKind.IMAGE, run.subject().kind());
                    assertEquals(List.of("gfx90a"), run.subject().built());
                }
            }
        }
        assertEquals(
                "sha256:" + Oci.sha256(image.manifest()),
                cli.check(image).subject().extent().manifestDigest());
        inEveryForm(image.layout()
                        .file("beside.deb", Deb.clean().declares("gfx942").bytes()))
                .forEach(run -> run.exits(2));
    }

    @Test
    void condaPackagesAreTrees() {
        Tree info = new Tree().file("info/index.json", "{}");
        Tree conda = new Tree().file("metadata.json", "{}").file("info-a.tar.zst", Packer.ZSTD.pack(info.tar()));
        cli.check(cli.write("a.conda", conda.zip())).exits(1).says("pkg-*.tar.zst");
        cli.write(
                "a.conda",
                conda.file("pkg-a.tar.zst", Packer.ZSTD.pack(code().tar())).zip());
        cli.write("a.tar.bz2", Packer.BZIP2.pack(info.with("", code()).tar()));
        assertEquals(
                List.of("tree a.conda", "tree a.tar.bz2"),
                subjects(cli.check("a.conda", "a.tar.bz2", "--expect", "gfx90a").exits(0)));
    }

    @Test
    void rpmIsRefusedByNameUnlessItIsCargo() {
        cli.check(RPM).exits(1).says("RPM packages are not read", "rpm2archive");
        inEveryForm(new Tree().file("a.rpm", RPM).file("a.deb", Deb.clean().bytes()))
                .forEach(run -> run.exits(1).says("rpm2archive"));
        inEveryForm(code().file("a.rpm", RPM)).forEach(run -> run.exits(0).says("an RPM package"));
    }

    @Test
    void whatAPackageCarriesIsListedAndFailsOnlyWhereThereIsNothingElse() {
        byte[] cargo = Packer.GZIP.pack(code().tar());
        Deb deb = Deb.clean().file("usr/share/cargo", cargo);
        assertEquals(
                List.of(new SubjectReport.NotOpened("/usr/share/cargo", "a tar archive")),
                cli.check(deb).exits(0).subject().extent().notOpened());
        cli.run("check", deb).says("not opened /usr/share/cargo (a tar archive)");
        String only = cli.word(new Deb("only").file("usr/share/cargo", cargo));
        cli.check(only).exits(1).says("nothing in it could be audited");
        cli.check(only, "--exclude", "cargo").exits(0).says("left out by --exclude");
        cli.check(new Deb("doc").file("usr/share/doc/examples.tar.gz", cargo)).exits(0);
    }

    @Test
    void damagedOrTooDeepArchiveFailsAndTheRestIsAudited() {
        inEveryForm(code().file("a.whl", "").file("b.deb", "!<arch>\n"))
                .forEach(run -> run.exits(1).says("/a.whl: ", "/b.deb: ", "gfx90a"));
        Tree deep =
                new Tree().file("a.tar", new Tree().file("b.tar", code().tar()).tar());
        inEveryForm(deep, "--limit", "nesting=2").forEach(run -> run.exits(0));
        inEveryForm(deep, "--limit", "nesting=1").forEach(run -> run.exits(1).says("nesting"));
    }

    @Test
    void archiveThatCannotBeOpenedNeverPassesAlone() {
        for (Tree holder : List.of(
                new Tree().file("a.tar.lz4", "data"),
                new Tree().file("a.rpm", new byte[600]),
                new Tree().file("a.deb", new byte[2048]),
                new Tree().file("a.changes", ""),
                new Tree().file("a.changes", "Format: 1.8\nFiles:\n " + "0".repeat(32) + " 1 libs optional gone.deb\n"),
                new Oci().layer("COPY", code()).skopeoDirectory().without("manifest.json"),
                new Tree().file("a.run", "#!/bin/sh\n# This script was generated using Makeself 2.5.0\n"),
                new Tree().file("0".repeat(64) + ".hsaco", ""))) {
            inEveryForm(holder).forEach(run -> run.exits(1));
        }
        cli.check(code(), "--exclude", "*").exits(1).says("every file in it was left out");
    }

    @Test
    void linksOutOfADirectoryAreFollowedToArchivesAndListedOtherwise() {
        cli.write("out/a.deb", Deb.clean().declares("gfx942").bytes());
        cli.check(new Tree().link("a.deb", "../out/a.deb")).exits(2);
        cli.check(new Tree().link("result", "../out").file("README", "a"))
                .exits(1)
                .says("a link to a directory outside");
        cli.check(code().link("src.tar.gz", "gone").link("lib.zip", "../out")).exits(0);
    }

    @Test
    void whatLiesBesideAnImageIsNotTakenForPartOfIt() {
        Oci image = new Oci().layer("COPY", code());
        byte[] faulty = Deb.clean().declares("gfx942").bytes();
        cli.check(image.dockerSave().file("0".repeat(64) + ".deb", faulty)).exits(2);
        cli.check("oci:" + cli.word(image.layout().file("a.deb", faulty))).says("/a.deb", "a Debian package");
        cli.check(code().file("0".repeat(64) + ".tar", code().tar())).exits(0);
    }

    @Test
    void unrelatedInputDoesNotExcuseAPackageAndAnArchiveDoesNotStopAClosure() {
        cli.check(new Deb("empty"), code(), "--expect", "gfx90a").exits(2);
        cli.run(
                        "closure",
                        new Tree().file("lib/liba.so", Elf.library("liba.so")).file("a.jar", code().zip()),
                        "lib/liba.so")
                .exits(0);
    }

    @Test
    void zipWhoseDirectoryStopsEarlyIsRefused() {
        byte[] zip = code().file("last", "text").zip();
        int last = new String(zip, StandardCharsets.ISO_8859_1).lastIndexOf("PK\1\2");
        cli.check(Out.patched(zip, last + 3, 1, 3)).exits(1).says("it lists 1 of 2 members");
    }

    @Test
    void wheelsShareOneSitePackages() {
        String host = wheel(
                "host",
                new Tree().file("sdk/lib/libdemo.so", Elf.library("libdemo.so").split(1)));
        String device =
                wheel("device", new Tree().file("sdk/.kpack/demo_gfx90a.kpack", Gpu.kpack("gfx90a", true, "demo#0")));
        String other =
                wheel("other", new Tree().file("sdk/.kpack/other_gfx90a.kpack", Gpu.kpack("gfx90a", true, "other#0")));
        assertEquals(List.of("kpack-external"), cli.check(host).exits(0).rules());
        assertEquals(
                List.of(),
                cli.check(host, device, "--expect", "gfx90a").exits(0).rules());
        assertEquals(List.of(), cli.check(host, "--with", device).exits(0).rules());
        cli.check(host, other).exits(2).says("kpack-missing");
    }

    @Test
    void excludedFilesAreListedAndNotJudged() {
        Tree tree = code().file("tests/bad.so", "").file("tests/bad.zip", "");
        inEveryForm(tree).forEach(run -> run.exits(1));
        inEveryForm(tree, "--exclude", "tests")
                .forEach(run -> run.exits(0).says("left out by --exclude").omits("matches nothing"));
    }

    @Test
    void optionThatAnInputIgnoresGivesAWarning() {
        cli.check(Deb.clean(), "--at", "/opt", "--platform", "linux/amd64", "--one-file-system", "--exclude", "none")
                .exits(0)
                .says("--at is for", "--platform is for", "--one-file-system is for", "--exclude none matches nothing");
        assertEquals(
                "",
                cli.check(code(), "--at", "/opt", "--one-file-system").exits(0).err());
    }

    @Test
    void otherFileSystemIsNotEntered() throws IOException {
        Path mounted = Path.of("/dev/shm");
        Programs.require(
                Files.isDirectory(mounted)
                        && !Files.getAttribute(mounted, "unix:dev")
                                .equals(Files.getAttribute(mounted.getParent(), "unix:dev")),
                "no /dev/shm mount");
        DiskDirectory.Bounds bounds = new DiskDirectory.Bounds(path -> !path.startsWith("/shm"), path -> false, true);
        assertEquals(
                List.of(Entry.unopened("/shm", 0, Unopened.OTHER_FILE_SYSTEM)),
                new DiskDirectory(mounted.getParent(), bounds, FuzzTargets.TOOLS.disk(), new Workers(1))
                        .scan()
                        .entries());
    }

    @SuppressWarnings("unchecked")
    private static <T extends Exception> void failToRead() throws T {
        throw (T) new IOException("Input/output error");
    }

    @Test
    void readErrorNamesItsFileAndLeavesTheRest() throws IOException {
        Path top = code().file("bad", "12345").writeTo(work.resolve("d"));
        DiskDirectory.Bounds bounds = new DiskDirectory.Bounds(path -> false, path -> false, false);
        DiskReader failing = new DiskReader(FuzzTargets.FILES, FuzzTargets.TOOLS.cache(), count -> {
            if (count == 5) {
                failToRead();
            }
        });
        List<Entry> entries =
                new DiskDirectory(top, bounds, failing, new Workers(1)).scan().entries();
        assertEquals(FileFacts.unreadable("Input/output error"), entries.get(0).facts());
        assertFalse(entries.get(2).facts().code().isEmpty());
    }

    @Test
    void fileNameNeedNotBeUtf8() throws Exception {
        Programs.sh(work, "mkdir d; mv " + cli.word(Deb.clean()) + " \"d/$(printf 'caf\\351.deb')\"");
        cli.check("d").exits(0).says("libdemo1");
    }
}
