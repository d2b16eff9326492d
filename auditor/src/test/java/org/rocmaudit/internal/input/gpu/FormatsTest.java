package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** Each format is read twice: as a file, where the reader seeks, and inside a compressed tar, where it streams. */
class FormatsTest extends CliTest {
    private SubjectReport read(String name, byte[] content) {
        SubjectReport seeking = cli.run("list", "--format", "json", new Tree().file(name, content))
                .subject();
        SubjectReport streaming = cli.run(
                        "list",
                        "--format",
                        "json",
                        Packer.GZIP.pack(new Tree().file(name, content).tar()))
                .subject();
        assertEquals(seeking.files(), streaming.files());
        assertEquals(seeking.complete(), streaming.complete());
        return streaming;
    }

    private String describe(String name, byte[] content) {
        SubjectReport subject = read(name, content);
        assertEquals(List.of(), subject.findings());
        return subject.files().stream()
                .flatMap(file -> file.groups().stream())
                .map(group -> Words.label(group.container())
                        + group.entries().stream()
                                .map(code -> code.target() + "="
                                        + (code.kernels() == null ? Words.label(code.form()) : code.kernels()))
                                .sorted()
                                .collect(joining(" ", "(", ")")))
                .collect(joining(" "));
    }

    private String describe(byte[] content) {
        return describe("f", content);
    }

    private void assertUnreadable(String cause, byte[] content) {
        SubjectReport subject = read("f", content);
        assertFalse(subject.complete());
        assertTrue(
                subject.findings().get(0).message().contains(cause),
                subject.findings().toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain.so | bundle(gfx1100=2 gfx90a=2) bundle(gfx1100=1 gfx90a=1)
            sectionless.so | bundle(gfx1100=2 gfx90a=2) bundle(gfx1100=1 gfx90a=1)
            static.a | bundle(gfx1100=2 gfx90a=2) bundle(gfx1100=1 gfx90a=1)
            uneven.so | bundle(gfx1100=2 gfx90a=2) bundle(gfx90a=1)
            mixed.so | compressed-bundle(gfx1100=2 gfx90a=2) bundle(gfx1100=1 gfx90a=1)
            compressed-v2.so | compressed-bundle(gfx1100=2 gfx90a=2) compressed-bundle(gfx1100=1 gfx90a=1)
            features.so | compressed-bundle(gfx11-generic=2 gfx90a:xnack+=2 gfx90a:xnack-=2) compressed-bundle(gfx11-generic=1 gfx90a:xnack+=1 gfx90a:xnack-=1)
            aarch64.so | compressed-bundle(gfx1100=1 gfx90a=1)
            powerpc64.so | compressed-bundle(gfx1100=1 gfx90a=1)
            i686.so | compressed-bundle(gfx1100=1 gfx90a=1)
            no-kernels.so | compressed-bundle(gfx1100=0 gfx90a=0)
            bundled.co | compressed-bundle(gfx1100=2 gfx90a=2)
            v4.hsaco | code-object(gfx906:sramecc-:xnack+=2)
            v5.hsaco | code-object(gfx906:sramecc-:xnack+=2)
            v6.hsaco | code-object(gfx906:sramecc-:xnack+=2)
            embedded.so | embedded(gfx906:sramecc-:xnack+=2)
            spirv.so | bundle(amdgcnspirv=spirv)
            rdc.o | rdc-sections(gfx1100=bitcode gfx90a=bitcode)
            rdc-new-driver.o | offload-binary(gfx1100=bitcode gfx90a=bitcode)
            openmp.o | offload-binary(gfx1100=bitcode gfx90a=bitcode)
            nvidia.fatbin | fatbin(compute_90=ptx sm_90=native)
            nvidia.cubin | code-object(sm_90=native)
            plain.debug | ''
            """)
    void readsWhatRealToolsMade(String sample, String expected) {
        assertEquals(expected, describe(Samples.of(sample)));
    }

    @Test
    void tableAgreesWithClangOnEveryProcessorThatBothKnow() throws Exception {
        Programs.require("clang-22");
        Set<String> known = Set.copyOf(Words.split(
                Programs.sh(work, "clang-22 --target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus 2>&1")));
        List<String> names = TargetTable.bundled().processors().stream()
                .map(Processor::name)
                .filter(known::contains)
                .toList();
        Programs.sh(
                work,
                "mkdir o; for p in " + Words.spaced(names)
                        + "; do clang-22 -cc1as -triple amdgcn-amd-amdhsa -target-cpu $p -filetype obj -o o/$p /dev/null; done");
        List<FileReport> files =
                cli.run("list", "--format", "json", "o").exits(0).subject().files();
        assertTrue(files.size() > 45 && files.size() == names.size(), files.toString());
        files.forEach(file -> assertEquals(List.of(file.path().substring(1)), file.targets()));
    }

    @ParameterizedTest
    @CsvSource({"1,ZLIB", "1,ZSTD", "2,ZLIB", "2,ZSTD", "3,ZLIB", "3,ZSTD"})
    void compressedBundleEndsWhereTheNextBegins(int version, Packer method) {
        byte[] first = Gpu.compressed(Gpu.bundle("gfx90a"), version, method);
        assertEquals(
                "compressed-bundle(gfx90a=1) bundle(gfx942=1)",
                describe(Elf.library("l").bundles(first, Gpu.bundle("gfx942")).bytes()));
    }

    @ParameterizedTest
    @CsvSource({"8,32,true", "22,64,true", "40,32,false"})
    void anyClassAndByteOrder(int machine, int bits, boolean bigEndian) {
        Elf elf = Elf.hip("gfx90a").needs("libx.so").host(machine, bits, bigEndian);
        assertEquals("bundle(gfx90a=1)", describe(elf.bytes()));
        assertEquals(List.of("libx.so"), cli.check(elf).subject().closure().external());
    }

    @Test
    void oldCodeObjectVersions() {
        byte[] isa = Gpu.note(
                "AMD",
                3,
                new Out().ints(2, 4, 7).ints(4, 9, 0, 7).text("AMD\0AMDGPU\0").done());
        byte[] yaml =
                Gpu.note("AMD", 10, "Kernels:\n  - Name: a\n    Args:\n      - Name: x\n  - Name: b\n".getBytes(UTF_8));
        assertEquals(
                "code-object(gfx906:xnack+=2)",
                describe(Gpu.object(2, 0, new Out().raw(isa).raw(yaml).done())));
        byte[] third = Gpu.object(3, 0x12f, Gpu.metadata(1, ""));
        assertEquals(
                "bundle(gfx906:sramecc-:xnack+=1)",
                describe(Gpu.bundle(Map.of("hip-amdgcn-amd-amdhsa--gfx906+xnack", third))));
    }

    @Test
    void kernelsOfSeveralNotesAddUp() {
        assertEquals(
                "code-object(gfx1030=5)",
                describe(Gpu.object(
                        5,
                        0x36,
                        new Out()
                                .raw(Gpu.metadata(2, ""))
                                .raw(Gpu.metadata(3, ""))
                                .done())));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void offloadBinariesOfOneSectionAreAlternatives(int version) {
        byte[] section = new Out()
                .raw(Gpu.offloadBinary(version, "amdgcn-amd-amdhsa", "gfx90a", Gpu.code("gfx90a")))
                .raw(Gpu.offloadBinary(version, "spirv64-intel", "", Gpu.SPIRV))
                .raw(Gpu.offloadBinary(version, "amdgcn-amd-amdhsa", "", "BC\300\336".getBytes(ISO_8859_1)))
                .done();
        assertEquals(
                "offload-binary(gfx90a=1 spirv64-intel=spirv)",
                describe(Elf.program().section(".llvm.offloading", section).bytes()));
    }

    @Test
    void spirvIsAmdsOnlyWithTheVendorAmd() {
        assertEquals(
                List.of(),
                read("f", Gpu.bundle(Map.of("hip-spirv64----generic", Gpu.SPIRV)))
                        .built());
        assertEquals(
                List.of("amdgcnspirv"),
                read("f", Gpu.bundle(Map.of("hipv4-spirv64-amd-amdhsa-unknown-amdgcnspirv", Gpu.SPIRV)))
                        .built());
    }

    @Test
    void packsAndDatabases() {
        assertEquals("aks2(gfx942=1)", describe(Gpu.aks2("gfx942")));
        assertEquals(
                "aks2(gfx942=2)",
                describe(
                        "aotriton.images/a.zip",
                        new Tree()
                                .file("a.aks2", Gpu.aks2("gfx942"))
                                .file("b.aks2", Gpu.aks2("gfx942"))
                                .zip()));
        assertEquals(
                "kpack(gfx942:xnack+=1) kpack(gfx942:xnack+=1)",
                describe(Gpu.kpack("gfx942:xnack+", false, "a#0", "b#0")));
        byte[] miopen = new Out()
                .text("SQLite format 3\0")
                .ints(1, 2, 0)
                .align(100)
                .text("tablekern_db")
                .align(512)
                .done();
        SubjectReport named = read("gfx90878.kdb", miopen);
        assertEquals(List.of("gfx908"), named.files().get(0).namedOnly());
        assertEquals(List.of(), named.built());
    }

    @Test
    void magicAndDeviceLibrariesProveNothing() {
        assertEquals(
                "",
                describe(Elf.library("libLLVM.so")
                        .mentions("__CLANG_OFFLOAD_BUNDLE__\0CCOB\3\0\1\0\177ELF\2\1\1@")
                        .bytes()));
        assertEquals("", describe("oclc_isa_version_90a.bc", "BC\300\336amdgcn-amd-amdhsa".getBytes(ISO_8859_1)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 65_200, 65_230, 65_261, 65_270})
    void embeddedObjectIsFoundAtAnyAlignmentAndAcrossWindows(int offset) {
        byte[] data = new Out()
                .raw(Out.noise(offset))
                .raw(Gpu.code("gfx90a"))
                .raw(Out.noise(70_000))
                .done();
        assertEquals(
                "embedded(gfx90a=1)",
                describe(Elf.library("l").section(".data", data).bytes()));
    }

    @Test
    void tablesBehindMoreThanTheSpoolsMemoryAreRead() {
        Deb deb = Deb.clean()
                .library(Elf.library("libdemo.so.1")
                        .section(".text", Out.noise(900_000))
                        .bundles(Gpu.bundle("gfx90a", "gfx1100")));
        assertEquals(
                cli.check(deb).exits(0).out(),
                cli.check(deb, "--limit", "spool-memory=256K").out());
    }

    @Test
    void unknownVersionsAndLyingSizesAreUnreadable() {
        byte[] compressed = Gpu.compressed(Gpu.bundle("gfx90a"), 3, Packer.ZSTD);
        assertUnreadable(
                "version 4",
                Elf.library("l").bundles(Out.patched(compressed, 4, 2, 4)).bytes());
        assertUnreadable(
                "version 3", Out.patched(Gpu.offloadBinary(1, "amdgcn", "gfx90a", Gpu.code("gfx90a")), 4, 4, 3));
        assertUnreadable("version 2", Out.patched(Gpu.kpack("gfx90a", true, "a#0"), 4, 4, 2));
        assertUnreadable("version 2", Out.patched(Samples.of("nvidia.fatbin"), 4, 2, 2));
        assertUnreadable(
                "bundle entry 1 ends at byte",
                Elf.library("l")
                        .bundles(Out.patched(Gpu.bundle("gfx90a"), 40, 8, 1L << 40))
                        .bytes());
        assertUnreadable(
                "this kind of GPU code is not known",
                Elf.library("l")
                        .bundles(Gpu.bundle("gfx90a"), "junk".getBytes(UTF_8))
                        .bytes());
        assertUnreadable(
                "the format of its GPU code is not known",
                Gpu.bundle(Map.of(Gpu.ID + "gfx90a", "text".getBytes(UTF_8))));
        assertUnreadable("corrupt", Out.patched(compressed, compressed.length - 2, 1, 0x55));
        assertUnreadable("section header table", Arrays.copyOf(Samples.of("plain.so"), 39_000));
    }

    @Test
    void strippedCodeObjectsAreDamaged() {
        cli.check(Out.patched(Samples.of("v6.hsaco"), 40, 8, 0)).exits(2).says("has no section headers");
        cli.check(Arrays.copyOf(Samples.of("v6.hsaco"), 4000)).exits(1).says("ends before its section headers do");
    }
}
