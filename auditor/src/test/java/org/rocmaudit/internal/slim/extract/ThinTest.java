package org.rocmaudit.internal.slim.extract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** Thins what clang and both linkers make, and holds the results against ld.so and the binary tools. */
class ThinTest extends CliTest {
    private static final List<String> TARGETS =
            List.of("gfx906", "gfx90a:xnack+", "gfx90a:xnack-", "gfx1030", "gfx11-generic");
    private static final String HIP = "clang++-22 -x hip -nogpulib -nogpuinc -O2 ";
    private static final String PRELUDE = """
            struct dim3 { unsigned x, y, z; };
            extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
            """;

    /** It stands in for HIP, and prints the start of each bundle that a wrapper hands it. */
    private static final String RUNTIME = """
            #include <stdio.h>
            void *__hipRegisterFatBinary(char **wrapper) { printf("%.4s\\n", wrapper[1]); return wrapper; }
            void __hipRegisterFunction() {} void __hipRegisterVar() {} void __hipUnregisterFatBinary() {}
            void __hipPopCallConfiguration() {} void hipLaunchKernel() {}
            """;

    @BeforeEach
    void requireTools() {
        Programs.require("clang++-22", "ld.lld-22", "llvm-objcopy-22", "gcc", "patchelf", "strip");
    }

    private void compile(String unit, int seed, String flags) throws Exception {
        String table = new Random(seed)
                .ints(12_000)
                .mapToObj(number -> "int(" + number + "*X)")
                .collect(Collectors.joining(","));
        cli.write(
                unit + ".hip",
                PRELUDE
                        + "#ifdef __HIP_DEVICE_COMPILE__\nconstexpr unsigned X = __amdgcn_processor__[4] * 512 + __amdgcn_processor__[5] * 2 + 1;\n"
                        + "__attribute__((device)) const int t[] = {" + table
                        + "};\n#define T(i) t[i]\n#else\n#define T(i) 0\n#endif\n" + "__attribute__((global)) void "
                        + unit + "(int *v) { *v = T(*v); }");
        String targets =
                TARGETS.stream().map(target -> " --offload-arch=" + target).collect(Collectors.joining());
        Programs.sh(
                work,
                flags.replaceAll("(\\w+=\\w+ |).*", "$1") + HIP + flags.replaceFirst("^\\w+=\\w+ ", "") + targets
                        + " -c " + unit + ".hip");
    }

    private String output(String script) throws Exception {
        Programs.sh(work, "(" + script + ") > output 2>&1");
        return Files.readString(cli.path("output"));
    }

    /** The notes that program headers lead to, other than a build id that has a header to itself. */
    private String loadedNotes(String file) throws Exception {
        return output("readelf -lW " + file
                + " | sed -nE 's/^ +[0-9]+ +(([.]note[^ ]* )+)$/\\1/p' | sed '/^.note.gnu.build-id $/d'");
    }

    /** Links a.o with a piece of assembly in which "second" is a bundle that has a wrapper. */
    private void linkWith(String host, String linking, String assembly) throws Exception {
        compile("a", 1, "-fPIC --target=" + host);
        cli.write("own.co", Gpu.bundle("gfx906", "gfx1030"));
        cli.write("own.s", """
                .section .hip_fatbin,"a"; .balign 4096
                second: .incbin "own.co"
                .section .hipFatBinSegment,"aw"; .balign 8; .ascii "FPIH"; .long 1; .quad second, 0
                .section .rodata; before: .quad 1
                .section .behind,"a"; .balign 8; behind: .quad 1
                .text; .globl _start; _start:
                """ + assembly.replace("; ", "\n") + "\n");
        Programs.sh(
                work,
                "mkdir in; clang-22 --target=" + host
                        + " -nostdlib -fuse-ld=lld -Wl,--build-id,--unresolved-symbols=ignore-all " + linking
                        + " a.o own.s -o in/k.so");
    }

    private void assertCopiedWhole(String reason) throws Exception {
        cli.run("extract", "in", "--target", "gfx906", "--thin", "--to", "out")
                .exits(0)
                .says("copied /k.so with all its GPU code", reason);
        assertEquals(-1, Files.mismatch(cli.path("in/k.so"), cli.path("out/k.so")));
    }

    private List<String> targetsOf(String file) {
        return cli.check(file, "--system-lib", "*").exits(0).subject().built();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 | -fPIC | -shared -fuse-ld=bfd",
                "2 | -fPIC | -shared -fuse-ld=lld -Wl,--build-id",
                "3 | -fPIC | -shared -fuse-ld=bfd -Wl,-z,pack-relative-relocs",
                "4 | -fPIC | -pie -fuse-ld=lld -Wl,-z,pack-relative-relocs",
                "5 | -fno-pic | -no-pie -fuse-ld=bfd",
                "6 | -fPIC -g --offload-compress | -shared -fuse-ld=bfd",
                "8 | -fno-pic | -no-pie -fuse-ld=lld -Wl,--build-id",
                "9 | -fPIC | -pie -fuse-ld=gold -Wl,--build-id",
                "7 | COMPRESSED_BUNDLE_FORMAT_VERSION=2 -fPIC -g --offload-compress | -pie -fuse-ld=lld"
            })
    void thinnedBinaryStillHandsItsBundlesToTheRuntime(int seed, String flags, String linking) throws Exception {
        boolean library = linking.contains("-shared");
        compile("a", seed, flags);
        compile("b", seed + 100, flags);
        cli.write("hip.c", RUNTIME);
        cli.write("main.c", "int main() {}");
        Programs.sh(
                work,
                "mkdir in; gcc -shared -fPIC hip.c -o libamdhip64.so\nclang-22 " + linking + " a.o b.o "
                        + (library ? "" : "main.c") + " -L. -lamdhip64 -o in/k.so");
        String run = "LD_LIBRARY_PATH=. " + (library ? "LD_PRELOAD=./%s /bin/true" : "./%s");
        String handed = output(run.formatted("in/k.so"));
        assertEquals(2, handed.lines().count(), handed);
        String gpu = List.of("gfx90a", "gfx1101", "gfx1030").get(seed % 3);
        for (String to : List.of("out", "again")) {
            cli.run("extract", "in", "--system-lib", "*", "--target", gpu, "--thin", "--strip", "--to", to)
                    .exits(0)
                    .omits("with all its GPU code");
        }
        assertEquals(-1, Files.mismatch(cli.path("out/k.so"), cli.path("again/k.so")));
        assertTrue(Files.size(cli.path("out/k.so")) < Files.size(cli.path("in/k.so")));
        assertEquals(List.of(gpu.replace("gfx1101", "gfx11-generic")), targetsOf("out"));
        assertEquals("", output("readelf -a out/k.so >/dev/null"));
        assertEquals(loadedNotes("in/k.so"), loadedNotes("out/k.so"));
        Programs.sh(
                work,
                "strip out/k.so -o stripped; cp out/k.so patched; patchelf --set-rpath /a/long/enough/path patched");
        for (String file : List.of("out/k.so", "stripped", "patched")) {
            assertEquals(handed, output(run.formatted(file)), file);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"aarch64-linux-gnu", "powerpc64le-linux-gnu"})
    void otherHostsAreThinnedToo(String host) throws Exception {
        compile("a", 1, "-fPIC --target=" + host);
        compile("b", 2, "-fPIC --target=" + host);
        Programs.sh(
                work,
                "mkdir in; clang-22 --target=" + host
                        + " -shared -nostdlib -fuse-ld=lld -Wl,--build-id a.o b.o -o in/k.so");
        cli.run("extract", "in", "--target", "gfx906", "--thin", "--to", "out")
                .exits(0)
                .omits("with all its GPU code");
        assertEquals(List.of("gfx906"), targetsOf("out"));
        assertEquals("", output("readelf -a out/k.so >/dev/null"));
    }

    @Test
    void fileWithoutAHeaderToSpareIsCopiedWholeAndNamed() throws Exception {
        compile("a", 1, "-fPIC");
        Programs.sh(
                work,
                "mkdir in; clang-22 -shared -nostdlib -fuse-ld=lld -Wl,--build-id=none,--no-rosegment a.o -o in/k.so");
        assertCopiedWhole("no program header to spare");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x86_64      | -shared | the pointer | .data; .balign 8; .quad second+40
            x86_64      | -shared -Wl,-z,pack-relative-relocs | the pointer | .data; .balign 8; .quad before, second
            x86_64      | -shared | the pointer | .globl __hip_fatbin; __hip_fatbin = second; .data; .quad __hip_fatbin
            x86_64      | -shared -Wl,--pack-dyn-relocs=android | another form | nop
            x86_64      | -shared -Wl,-z,rel | another form | nop
            x86_64      | -shared | exported symbol second | .globl second
            x86_64      | -static | the number | .data; .balign 8; .quad second+40
            x86_64      | -static | the number | .data; .balign 8; .byte 1; .quad second
            x86_64      | -static | the code | mov $second, %edi
            x86_64      | -static | the code | movzbl second(%rax), %eax
            x86_64      | -shared | the code | cmpb $1, second+40(%rip)
            x86_64      | -shared | the code | .fill 262141, 1, 0x90; vpshufd $1, second(%rip), %zmm1
            x86_64      | -shared | the code | movabs $second@GOTOFF, %rax
            aarch64     | -shared | the code | adrp x1, second; nop; ldrb w0, [x1, :lo12:second+40]
            aarch64     | -shared | the code | adr x1, second
            aarch64     | -shared | the code | ldr x1, second
            aarch64     | -static | the code | movz x1, :abs_g0_nc:second; movk x1, :abs_g1:second
            powerpc64le | -shared | the code | addis 3, 2, second@toc@ha; nop; addi 3, 3, second@toc@l
            powerpc64le | -shared | the code | paddi 3, 0, second@pcrel, 1
            powerpc64le | -static | the code | lis 3, second@ha; lbz 3, second@l(3)
            """)
    void secondReferenceKeepsTheFileWhole(String host, String linking, String reason, String assembly)
            throws Exception {
        linkWith(host + "-linux-gnu", linking, assembly);
        assertCopiedWhole(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x86_64      | -shared | lea behind(%rip), %rax; mov $0x058d48, %eax; .byte 0x48, 0xb8, 0, 0x48, 0x8d, 5; .long second-.-4
            x86_64      | -static | mov $behind, %edi; .data; .quad before, behind
            x86_64      | -shared | .globl __hip_fatbin_1; __hip_fatbin_1 = second
            aarch64     | -shared | adrp x1, behind; nop; ldr x0, [x1, :lo12:behind]
            powerpc64le | -shared | addis 3, 2, before@toc@ha; addi 3, 3, before@toc@l
            """)
    void referenceBesideTheBundlesIsNoObstacle(String host, String linking, String assembly) throws Exception {
        linkWith(host + "-linux-gnu", linking, assembly);
        cli.run("extract", "in", "--target", "gfx906", "--thin", "--to", "out")
                .exits(0)
                .omits("with all its GPU code");
        assertEquals(List.of("gfx906"), targetsOf("out"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"printf weights", "head -c 100 /dev/zero"})
    void appendedDataKeepsTheFileWhole(String data) throws Exception {
        linkWith("x86_64-linux-gnu", "-shared", "");
        Programs.sh(work, data + " >> in/k.so");
        assertCopiedWhole("no header describes");
    }

    @Test
    void whatPatchelfLeavesBehindIsNoAppendedData() throws Exception {
        linkWith("x86_64-linux-gnu", "-shared", "");
        Programs.sh(work, "patchelf --set-rpath /a/long/enough/path in/k.so");
        // Newer versions also move the section headers to the end.
        byte[] file = Files.readAllBytes(cli.path("in/k.so"));
        ByteBuffer moved = ByteBuffer.allocate(file.length * 2)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(file);
        moved.put(file, (int) moved.getLong(Elf64.E_SHOFF), moved.getShort(Elf64.E_SHNUM) * Elf64.SECTION_HEADER);
        cli.write(
                "in/k.so",
                Arrays.copyOf(moved.putLong(Elf64.E_SHOFF, file.length).array(), moved.position()));
        cli.run("extract", "in", "--target", "gfx906", "--thin", "--to", "out")
                .exits(0)
                .omits("with all its GPU code");
    }

    @Test
    void bssAtOffsetZeroIsPutBehindTheData() throws Exception {
        linkWith("x86_64-linux-gnu", "-shared", "");
        ByteBuffer file =
                ByteBuffer.wrap(Files.readAllBytes(cli.path("in/k.so"))).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = (int) file.getLong(Elf64.E_SHOFF); at < file.limit(); at += Elf64.SECTION_HEADER) {
            if (file.getInt(at + Elf64.SH_TYPE) == Section.NOBITS) {
                file.putLong(at + Elf64.SH_OFFSET, 0);
            }
        }
        cli.write("in/k.so", file.array());
        cli.run("extract", "in", "--target", "gfx906", "--thin", "--to", "out")
                .exits(0)
                .omits("with all its GPU code");
        String count = "readelf -SW %s/k.so | sed -nE '/NOBITS +[0-9a-f]+ 000000/p' | wc -l";
        assertNotEquals("0\n", output(count.formatted("in")));
        assertEquals("0\n", output(count.formatted("out")));
    }

    @Test
    void sizePromisesNothingForWhatIsNotLinked() throws Exception {
        compile("a", 1, "-fPIC");
        Programs.sh(work, "mkdir in; cp a.o in; ar rc in/liba.a a.o");
        cli.run("size", "in", "--target", "gfx906").exits(0).says("--thin would save another 0 B");
        Programs.sh(work, "clang-22 -shared -nostdlib -Wl,--build-id a.o -o in/k.so");
        cli.run("size", "in", "--target", "gfx906").exits(0).says("--thin --to");
    }

    @Test
    void bundleThatNoWrapperNamesKeepsTheFileWhole() throws Exception {
        compile("a", 1, "-fPIC");
        cli.write("own.co", Gpu.bundle("gfx906", "gfx1030"));
        cli.write("own.s", ".section .hip_fatbin,\"a\"\n.balign 4096\n.incbin \"own.co\"\n");
        Programs.sh(work, "mkdir in; clang-22 -shared -nostdlib -fuse-ld=lld -Wl,--build-id a.o own.s -o in/k.so");
        assertCopiedWhole("never registers with HIP");
    }

    @Test
    void strippingAgreesWithLlvmObjcopy() throws Exception {
        cli.write("a.hip", PRELUDE + "__attribute__((global)) void k(int *v) { *v += 1; }");
        Programs.sh(
                work,
                "mkdir in\n" + HIP
                        + "-g --offload-arch=gfx906 --cuda-device-only --no-gpu-bundle-output -c a.hip -o in/k.co\nllvm-objcopy-22 --strip-debug in/k.co theirs");
        cli.run("extract", "in", "--strip", "--to", "out").exits(0);
        String describe = "llvm-objdump-22 -h -t -d %s | tail -n +3 | grep -v 'strtab'; llvm-readelf-22 -n -l %<s";
        assertTrue(output(describe.formatted("in/k.co")).contains(".debug_info"));
        assertEquals(output(describe.formatted("theirs")), output(describe.formatted("out/k.co")));
    }
}
