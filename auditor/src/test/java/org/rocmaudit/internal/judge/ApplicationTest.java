package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Venv;

/** Whose answer it is: the application's, ROCm's own, or nobody's. */
class ApplicationTest extends CliTest {
    private static final int SEEDS = Integer.getInteger("environments", 30);

    /** {@code supports} and {@code check --expect} must agree. */
    private Cli.Run answer(int exit, Object... inputs) {
        cli.run("check", "--expect", "gfx1100", List.of(inputs)).exits(exit);
        return cli.run("supports", "gfx1100", List.of(inputs)).exits(exit);
    }

    private static Elf plain(String path) {
        return Elf.library(PosixPath.name(path));
    }

    @Test
    void supportsSaysWhatItTookForTheApplication() {
        Venv system = new Venv();
        system.files().file("usr/bin/app", Elf.program().bundles(Gpu.bundle("gfx1100")));
        String image = cli.word(system.image().setting("Cmd", "[\"/usr/bin/app\"]"));
        cli.run("supports", "gfx1100", image)
                .exits(0)
                .says("application: /usr/bin/app, which the image starts")
                .omits("all the binaries of the input");
        cli.run("supports", "gfx1100", Deb.clean()).exits(0).says("all the binaries of the input");
        cli.run("supports", "gfx1100", Deb.clean(), "--entry", "libdemo.so.1")
                .exits(0)
                .omits("all the binaries of the input");
    }

    @Test
    void rocmAnswersWhereThereIsNoApplication() {
        answer(0, new Venv().image()).says("the answer is about those");
        answer(0, new Venv().amdTorch().image())
                .says("torch 2.8.0+rocm7.1 is AMD's build")
                .omits("the answer is about those");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        llama_cpp_python | llama_cpp/lib/libggml-base.so | ggml is the CPU build
        llama_cpp_python | llama_cpp/lib/libggml-vulkan.so | ggml is a build for another GPU platform
        torch | torch/lib/libtorch_cpu.so | torch 1.0 is the CPU build
        torch | torch/lib/libtorch_cuda.so | torch 1.0 is NVIDIA
        jaxlib | jaxlib/_jax.so | JAX 1.0 is the CPU build
        jax_cuda12_pjrt | jax_plugins/xla_cuda12/xla_cuda_plugin.so | JAX 1.0 is NVIDIA
        onnxruntime_gpu | onnxruntime/capi/libonnxruntime_providers_cuda.so | ONNX Runtime 1.0 is NVIDIA
        tensorflow_cpu | tensorflow/libtensorflow_framework.so.2 | TensorFlow 1.0 is the CPU build
        bitsandbytes | bitsandbytes/libbitsandbytes_cuda128.so | bitsandbytes 1.0 is NVIDIA
        vllm | vllm/_C.abi3.so | vLLM 1.0 is the CPU build
        triton | triton/_C/libtriton.so | none of its files has or loads GPU code
        """)
    void rocmDoesNotAnswerForAFramework(String distribution, String file, String said) {
        answer(
                        2,
                        new Venv()
                                .install(distribution + "-1.0", Map.of(file, plain(file)))
                                .image())
                .says(said);
    }

    @Test
    void aFileOfEveryBuildShowsItsVendorByWhatItLinks() {
        String file = "cupy_backends/cuda/libs/cublas" + Venv.TAG;
        Venv nvidia = new Venv()
                .install("cupy-14.0", Map.of(file, Venv.module("cublas").needs("libcublas.so.13")));
        answer(2, nvidia.image()).says("CuPy 14.0 is NVIDIA's build");
        Elf amd = Venv.module("cublas").needs("librocrand.so.1").runpath("/opt/rocm/lib");
        answer(0, new Venv().install("cupy-14.0", Map.of(file, amd)).image()).says("CuPy 14.0 is AMD's build");
    }

    @Test
    void besideSomethingThatUsesTheGpuAnotherBuildIsAWarning() {
        Venv both = new Venv().amdTorch().install("jaxlib-0.7", Map.of("jaxlib/_jax.so", plain("_jax.so")));
        answer(0, both.image());
        cli.run("check", both.image()).exits(0).says("warning framework-lacks-rocm", "JAX 0.7 is the CPU build");
    }

    @Test
    void withoutRocmOrADemandAnotherBuildIsNoFinding() {
        Tree site = Venv.distribution("torch-2.8.0", Map.of("torch/lib/libtorch_cpu.so", plain("libtorch_cpu.so")));
        assertEquals(List.of(), cli.check(site).exits(0).rules());
        cli.run("check", site, "--expect", "gfx1100").exits(2).says("torch 2.8.0 is the CPU build");
    }

    @Test
    void theSystemsRocmMakesAnotherBuildAnError() {
        Tree site = Venv.distribution("torch-2.8.0", Map.of("torch/lib/libtorch_cpu.so", plain("libtorch_cpu.so")));
        assertEquals(
                List.of("framework-lacks-rocm"),
                cli.check(site, "--with", Venv.runtime()).exits(2).rules());
    }

    @Test
    void anApplicationAndALibraryThatBothFailHaveAFindingEach() {
        cli.run("check", new Venv().cpuTorch().image(), "--expect", "gfx90a")
                .exits(2)
                .says("build for ROCm", "built only for gfx1100");
    }

    private String wheel(String nameAndVersion, Tree files) {
        return cli.write(nameAndVersion + "-py3-none-any.whl", files.zip());
    }

    @Test
    void rocmsWheelsDoNotAnswerForAnotherWheel() {
        Elf rocrand = Elf.library("librocrand.so.1").bundles(Gpu.bundle("gfx1100"));
        String rocm = wheel(
                "rocm_sdk_libraries-7.1",
                Venv.distribution(
                        "rocm_sdk_libraries-7.1", Map.of("_rocm_sdk_libraries/lib/librocrand.so.1", rocrand)));
        String jaxlib =
                wheel("jaxlib-0.7", Venv.distribution("jaxlib-0.7", Map.of("jaxlib/_jax.so", plain("_jax.so"))));
        String plugin = wheel(
                "jax_rocm7_pjrt-0.7",
                Venv.distribution(
                        "jax_rocm7_pjrt-0.7", Map.of("jax_plugins/xla_rocm7/xla_rocm_plugin.so", Elf.hip("gfx1100"))));
        answer(2, jaxlib, rocm).says("JAX 0.7 is the CPU build");
        answer(0, jaxlib, plugin, rocm);
    }

    @Test
    void aWheelIsABystanderOnlyBesideOneWithKernels() {
        String loops = wheel(
                "loops-1",
                Venv.distribution(
                        "loops-1",
                        Map.of("loops/pool" + Venv.TAG, Venv.module("pool").needs("libtbb.so.12"))));
        answer(0, loops, wheel("k-1", Venv.distribution("k-1", Map.of("k/libk.so", Elf.hip("gfx1100")))));
        cli.run("check", loops, wheel("c-1", Venv.distribution("c-1", Map.of("c/libc1.so", plain("libc1.so")))))
                .exits(2);
    }

    @Test
    void aPackageThatGpuCodeInAnotherLoadsIsNoBystander() {
        Elf user = Elf.hip("gfx1100").needs("libhelp.so").runpath("$ORIGIN/../help");
        Elf broken = plain("libhelp.so").needs("libgone.so");
        answer(
                2,
                wheel("help-1", Venv.distribution("help-1", Map.of("help/libhelp.so", broken))),
                wheel("k-1", Venv.distribution("k-1", Map.of("k/libk.so", user))));
        answer(
                2,
                conda("help", "", new Tree().file("help/libhelp.so", broken)),
                conda("k", "\"help\"", new Tree().file("k/libk.so", user)));
    }

    private String conda(String name, String depends, Tree files) {
        files.file(
                        "info/index.json",
                        "{\"name\": \"" + name + "\", \"version\": \"1\", \"depends\": [" + depends + "]}")
                .file("info/paths.json", "{}");
        return cli.write(name + ".tar", files.tar());
    }

    @Test
    void theCoreOfAnAmdBuildIsNoBystander() {
        Venv venv = new Venv()
                .install("jaxlib-0.7", Map.of("jaxlib/_jax.so", plain("_jax.so").needs("libgone.so")))
                .install(
                        "jax_rocm7_pjrt-0.7",
                        Map.of("jax_plugins/xla_rocm7/xla_rocm_plugin.so", Venv.kernels("xla_rocm_plugin.so")));
        answer(2, venv.image()).says("libgone.so");
    }

    @Test
    void whatIsLeftOverDoesNotAnswerForAFramework() {
        Venv venv = new Venv().cpuTorch().install("hip_python-7", Map.of("hip/m" + Venv.TAG, Venv.kernels("m")));
        venv.files()
                .file("root/.triton/cache/add.hsaco", Gpu.code("gfx1100"))
                .file("usr/lib/libmagma.so.2", Venv.kernels("libmagma.so.2"));
        answer(2, venv.image()).says("is the CPU build");
        venv.files().file("home/rocm/app", Elf.program().needs("libmagma.so.2"));
        answer(0, venv.image());
    }

    @Test
    void aBackendMayReachItsKernelsThroughWhatRocmOpens() {
        Venv venv = new Venv()
                .install(
                        "onnxruntime_migraphx-1.23",
                        Map.of(
                                "onnxruntime/capi/libonnxruntime_providers_migraphx.so",
                                plain("p").needs("libmigraphx.so.2").runpath("/opt/rocm/lib")));
        venv.files().file("opt/rocm/lib/libmigraphx.so.2", plain("libmigraphx.so.2"));
        answer(2, venv.image());
        venv.files().file("opt/rocm/lib/libmigraphx_gpu.so.2", Venv.kernels("libmigraphx_gpu.so.2"));
        answer(0, venv.image());
    }

    @Test
    void theReleaseIsThatOfTorchOrElseOfTheHipThatWouldLoad() {
        Venv venv = withVariants(new Venv(), "0.49.2", "rocm64", "rocm71");
        venv.files().with("opt/a/rocm-7.2.0/lib/", Venv.runtime()).file("opt/a/rocm-7.2.0/.info/version", "7.2.0");
        answer(0, venv.image());
        venv.install("torch-2.9.0+rocm7.2", Map.of("torch/lib/libtorch_hip.so", Venv.kernels("libtorch_hip.so")));
        answer(2, venv.image()).says("installed ROCm 7.2");
    }

    private static Venv withVariants(Venv venv, String version, String... variants) {
        Map<String, Elf> libraries = new HashMap<>();
        for (String variant : variants) {
            String name = "libbitsandbytes_" + variant + ".so";
            boolean isForThisRocm = variant.startsWith("rocm7");
            libraries.put(
                    "bitsandbytes/" + name,
                    isForThisRocm ? Venv.kernels(name) : plain(name).needs("libother.so"));
        }
        return venv.install("bitsandbytes-" + version, libraries);
    }

    @Test
    void onlyTheVariantForTheInstalledRocmIsOpened() {
        answer(
                0,
                withVariants(new Venv(), "0.49.2", "cuda128", "rocm64", "rocm71")
                        .image());
        answer(
                        2,
                        withVariants(new Venv(), "0.49.2", "cuda128", "rocm64", "rocm70")
                                .image())
                .says("no build of this library for the installed ROCm 7.1");
        answer(
                0,
                withVariants(new Venv(), "0.50.1", "cuda128", "rocm64", "rocm70")
                        .image());
        answer(2, withVariants(new Venv(), "0.50.1", "cuda128", "rocm64").image());
    }

    @Test
    void aFrameworkThatGoesByTorchDoesNotAnswerForIt() {
        answer(
                        2,
                        withVariants(new Venv().cpuTorch(), "0.49.2", "cuda128", "rocm71")
                                .image())
                .says("torch 2.8.0 is the CPU build");
        Venv elsewhere = withVariants(new Venv(), "0.49.2", "cuda128", "rocm71");
        elsewhere.files().file("usr/lib/python3/dist-packages/torch/lib/libtorch_cpu.so", plain("libtorch_cpu.so"));
        answer(2, elsewhere.image());
    }

    @Test
    void aBystandersFaultIsAWarningThatNamesItsPackage() {
        Venv venv = new Venv()
                .amdTorch()
                .install(
                        "loops-0.61",
                        Map.of("loops/pool" + Venv.TAG, Venv.module("pool").needs("libtbb.so.12")));
        answer(0, venv.image());
        cli.run("check", venv.image()).exits(0).says("warning library-not-found", "loops 0.61");
        cli.run("check", venv.image(), "--entry", "pool" + Venv.TAG).exits(2);
    }

    @Test
    void whatGpuCodeLoadsOrShipsIsNoBystander() {
        Elf broken = plain("libhelp.so").needs("libgone.so");
        Venv loaded = new Venv()
                .install("help-1", Map.of("help/libhelp.so", broken))
                .install(
                        "k-1",
                        Map.of(
                                "k/libk.so",
                                Elf.hip("gfx1100").needs("libhelp.so").runpath("$ORIGIN/../help")));
        answer(2, loaded.image());
        answer(
                2,
                new Venv()
                        .install("k-1", Map.of("k/libk.so", Venv.kernels("libk.so"), "k/libhelp.so", broken))
                        .image());
    }

    @Test
    void neitherAFileWithoutAnOwnerNorAnUnpackedWheelIsABystander() {
        Elf broken = Elf.program().needs("libgone.so");
        Venv venv = new Venv().amdTorch().cpuTorch();
        venv.files().file(Venv.SITE + "mine/tool", broken);
        answer(2, venv.image());
        cli.run("check", Venv.distribution("mine-1", Map.of("mine/tool", broken)))
                .exits(2);
    }

    @Test
    void aCondaPackageOwnsTheFilesThatItLists() {
        Tree prefix = new Tree()
                .file("conda-meta/krb5-1.22-h1_0.json", "{\"files\": [\"bin/ksu\"], \"name\": \"krb5\"}")
                .file("conda-meta/python-3.13-h1_0.json", "{\"files\": [\"bin/python3.13\"]}")
                .file("bin/ksu", Elf.program())
                .mode("bin/ksu", 0644);
        cli.run("check", prefix).exits(0).says("warning program-not-executable", "krb5 1.22");
        cli.run("check", prefix.file("bin/python3.13", Elf.program().needs("libgone.so")))
                .exits(2);
    }

    /** A framework of any build, which may have a fault of its own. */
    private static Venv randomApplication(Random random) {
        return switch (random.nextInt(5)) {
            case 0 -> new Venv().cpuTorch();
            case 1 -> new Venv().install("torch-2", Map.of("torch/lib/libtorch_cuda.so", plain("libtorch_cuda.so")));
            case 2 -> new Venv().install("torch-2", Map.of("torch/lib/libtorch_hip.so", Elf.hip("gfx90a")));
            case 3 ->
                withVariants(new Venv().amdTorch(), "0.49", "cuda128", random.nextBoolean() ? "rocm71" : "rocm64");
            default -> new Venv().amdTorch();
        };
    }

    private int exitOf(Venv venv) {
        return cli.run("supports", "gfx1100", venv.image()).exit();
    }

    @Test
    void addingPlatformFilesChangesNoAnswer() {
        List<String> places = List.of(
                "opt/rocm/lib/",
                "opt/rocm-7.2.0/lib/",
                "usr/lib/",
                Venv.SITE + "_rocm_sdk_libraries/lib/",
                Venv.SITE + "torch/lib/");
        List<String> names =
                List.of("librocfft.so.0", "librccl.so.1", "librocsparse.so.1", "rocblas-bench", "rocrand-test");
        Set<Integer> seen = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Venv venv = randomApplication(random);
            int before = exitOf(venv);
            for (int added = random.nextInt(3); added >= 0; added--) {
                String name = names.get(random.nextInt(names.size()));
                venv.files().file(places.get(random.nextInt(places.size())) + name, Venv.kernels(name));
            }
            assertEquals(before, exitOf(venv), "seed " + seed);
            seen.add(before);
        }
        assertEquals(Set.of(0, 2), seen);
    }

    @Test
    void addingABystanderChangesNoAnswer() {
        Set<Integer> seen = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Venv venv = randomApplication(random);
            int before = exitOf(venv);
            List<Elf> binaries = List.of(
                    Venv.module("m"),
                    Venv.module("m").needs("libgone.so"),
                    Venv.module("m").calls("not_defined"),
                    Venv.module("m").noDlopen(),
                    Venv.module("m").runpath("/tmp/build"),
                    Elf.program().needs("libgone.so"));
            venv.install("other-1", Map.of("other/m" + Venv.TAG, binaries.get(random.nextInt(binaries.size()))));
            answer(before, venv.image());
            seen.add(before);
        }
        assertEquals(Set.of(0, 2), seen);
    }
}
