package org.rocmaudit.internal.input.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.internal.audit.report.KernelReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** What is inside code objects, with objects that clang makes. */
class CompiledKernelsTest extends CliTest {
    private static final String HIP = "clang++-22 -x hip -nogpulib -nogpuinc ";
    private static final String BOTH = " --offload-arch=gfx90a --offload-arch=gfx1100 ";
    private static final String PRELUDE = """
            #define G __attribute__((global))
            #define D __attribute__((device))
            struct dim3 { unsigned x, y, z; };
            extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
            template <int N> G void scale(float *v) { *v *= N; }
            """;

    @BeforeEach
    void requireClang() {
        Programs.require("clang++-22", "ld.lld-22", "llvm-readelf-22");
    }

    private String library(String source, String flags) throws Exception {
        cli.write("k.hip", PRELUDE + source);
        String host = flags.replaceAll(".*(--target=\\S+).*|.*", "$1");
        Programs.sh(
                work,
                HIP + "-fPIC -fvisibility=hidden " + flags + " -c k.hip -o k.o\n" + "clang-22 " + host
                        + " -shared -nostdlib -fuse-ld=lld -s k.o -o libk.so");
        return "libk.so";
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O2", "-O2 --offload-compress", "-O2 --target=aarch64-linux-gnu"})
    void onlyTheTargetThatDiffersFromTheHostLacksAKernel(String flags) throws Exception {
        String source = """
                G void other(float *v) { *v += 1; }
                #ifdef __gfx90a__
                template G void scale<64>(float *);
                #else
                template G void scale<16>(float *);
                #endif
                """;
        assertEquals(
                List.of("kernel-missing /libk.so: lacks 1 kernel on gfx90a"),
                cli.check(library(source, flags + BOTH))
                        .says("_Z5scaleILi16EEvPf")
                        .findings());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O2", "-Oz", "-O2 -fno-plt", "-O2 -Xarch_host -O0"})
    void kernelThatOnlyTheHostHasIsMissedOnEveryTarget(String flags) throws Exception {
        String source = """
                #ifdef __HIP_DEVICE_COMPILE__
                template G void scale<64>(float *);
                #else
                template G void scale<16>(float *);
                #endif
                """;
        cli.run("supports", "gfx90a", library(source, flags + " --offload-arch=gfx90a"))
                .exits(2);
        assertEquals(
                List.of("kernel-missing /libk.so: lacks 1 kernel on gfx90a gfx1100"),
                cli.check(library(source + "G void other(float *v) { *v += 1; }", flags + BOTH))
                        .findings());
    }

    @ParameterizedTest
    @CsvSource({
        "-O0, gpu-code-unoptimised",
        "-O0 -mcode-object-version=4, gpu-code-unoptimised",
        "-Og,",
        "-O2,",
        "-O2 -g, gpu-debug-info",
        "-O2 -g -Xarch_device -g0,"
    })
    void flagsShowInTheFindings(String flags, String rule) throws Exception {
        String source =
                "D float twice(float x) { return 2 * x; } G void k(float *v) { *v = twice(*v); } G void none() {}";
        assertEquals(
                rule == null ? List.of() : List.of(rule),
                cli.check(library(source, flags + BOTH)).rules());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O2", "-O0"})
    void programWithFixedAddressesAndSeveralUnitsIsReadToo(String level) throws Exception {
        cli.write("sound.hip", PRELUDE + "G void other(float *v) { *v += 1; }");
        cli.write("k.hip", PRELUDE + """
                #ifdef __HIP_DEVICE_COMPILE__
                template G void scale<64>(float *);
                #else
                template G void scale<16>(float *);
                #endif
                """);
        cli.write("hip.c", "void __hipRegisterFunction() {} void __hipRegisterFatBinary() {}");
        Programs.sh(
                work,
                HIP + "-fno-pic " + level + BOTH + "-c sound.hip k.hip\n"
                        + "clang-22 -shared -nostdlib -fuse-ld=lld hip.c -o libamdhip64.so\n"
                        + "clang-22 -no-pie -nostdlib -fuse-ld=lld -Wl,-e0,--unresolved-symbols=ignore-all sound.o k.o -L. -lamdhip64 -o app");
        cli.run("supports", "gfx90a", "app").exits(2).says("partly", "1 of 2 bundles");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O2", "-O3 -mcode-object-version=4"})
    void optimisedIndirectCallWithScratchIsQuiet(String flags) throws Exception {
        String source = """
                G void k(float *v, int i, void (*given)(float *)) { float own[64] = {*v}; given(own); *v = own[i]; }
                """;
        assertEquals(List.of(), cli.check(library(source, flags + BOTH)).rules());
    }

    @ParameterizedTest
    @CsvSource({"gfx803, __builtin_trap()", "gfx90a, __builtin_trap()", "gfx1100, __builtin_trap()", "gfx1201, 0"})
    void stubIsKnownOnEveryGeneration(String gpu, String body) throws Exception {
        String source = "G void k(float *v) {\n#ifdef __gfx906__\n*v = 0;\n#else\n(void) " + body + ";\n#endif\n}";
        assertEquals(
                List.of("kernels-are-stubs /libk.so: every kernel is empty or only traps on " + gpu),
                cli.check(library(source, "-O2 --offload-arch=gfx906 --offload-arch=" + gpu))
                        .findings());
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx90a -O0", "gfx1100 -O2", "gfx803 -O2 -mcode-object-version=4"})
    void namesAndFiguresAgreeWithReadelf(String flags) throws Exception {
        cli.write("k.hip", PRELUDE + """
                template G void scale<16>(float *);
                G void local(float *v, int i) { __attribute__((shared)) volatile float s[100]; s[i] = *v; *v = s[1]; }
                G __attribute__((amdgpu_num_vgpr(24))) void spills(volatile float *v) {
                    float own[64];
                    _Pragma("unroll") for (int i = 0; i < 64; i++) own[i] = v[i];
                    _Pragma("unroll") for (int i = 0; i < 64; i++) v[i] = own[63 - i];
                }
                """);
        String dump = Programs.sh(
                work,
                HIP + "--cuda-device-only --no-gpu-bundle-output --offload-arch=" + flags
                        + " -c k.hip -o k.co; llvm-readelf-22 -W --dyn-syms --notes k.co");
        Map<String, List<Long>> expected = new TreeMap<>();
        for (String kernel : Arrays.stream(dump.split("\n  - "))
                .filter(each -> each.contains(".symbol:"))
                .toList()) {
            String name = first(kernel, "\n    \\.name: +(\\S+)");
            List<Long> figures = new ArrayList<>(List.of(Long.valueOf(first(dump, "(\\d+) FUNC .* " + name + "\n"))));
            for (String key : Words.split(
                    "vgpr_count sgpr_count group_segment_fixed_size private_segment_fixed_size vgpr_spill_count sgpr_spill_count")) {
                figures.add(Long.valueOf(first(kernel, "\\." + key + ": +(\\d+)")));
            }
            expected.put(name, figures);
        }
        Map<String, List<Long>> listed = new TreeMap<>();
        for (KernelReport kernel : cli.run("list", "--kernels", "--format", "json", "k.co")
                .subject()
                .files()
                .get(0)
                .kernels()) {
            KernelReport.OnTarget on = kernel.targets().get(0);
            listed.put(
                    kernel.name(),
                    List.of(
                            on.bytes(),
                            (long) on.vgprs(),
                            (long) on.sgprs(),
                            on.lds(),
                            on.scratch(),
                            (long) on.vgprSpills(),
                            (long) on.sgprSpills()));
        }
        assertEquals(3, expected.size());
        assertEquals(expected, listed);
    }

    private static String first(String text, String pattern) {
        Matcher match = Pattern.compile(pattern).matcher(text);
        assertTrue(match.find(), pattern);
        return match.group(1);
    }
}
