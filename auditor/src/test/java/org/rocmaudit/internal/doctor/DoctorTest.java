package org.rocmaudit.internal.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Venv;

class DoctorTest extends CliTest {
    private static final String VENV = "VIRTUAL_ENV=/srv/venv";
    static final String HIP = "libamdhip64.so.7";
    static final int GFX1100 = 110000;
    static final int GFX1031 = 100301;
    static final int INTEGRATED = 100306;

    static Tree system(Venv venv) {
        return venv.files().file("srv/venv/pyvenv.cfg", "home = /usr/bin\n").directory("srv/venv/bin");
    }

    static Tree topology(int... versions) {
        Tree nodes = new Tree().file("nodes/0/properties", "gfx_target_version 0\n");
        for (int i = 0; i < versions.length; i++) {
            nodes.file(
                    "nodes/" + (i + 1) + "/properties",
                    "gfx_target_version " + versions[i] + "\ndevice_id 29772\ndrm_render_minor " + (128 + i) + "\n");
        }
        return nodes;
    }

    private Cli.Run doctor(Tree root, Tree topology, String... variables) {
        return cli.run(
                "doctor",
                "--root",
                root,
                "--topology",
                topology,
                Stream.of(variables).map(each -> "--env=" + each).toList());
    }

    @Test
    void soundEnvironmentNamesItsFrameworkAndItsHip() {
        doctor(system(new Venv().amdTorch()), topology(GFX1100), VENV, "SECRET=1")
                .exits(0)
                .says(
                        "/srv/venv run on this machine's GPU? yes",
                        "torch 2.8.0+rocm7.1 is AMD's build",
                        "7.1.0, from /opt/rocm/lib/" + HIP)
                .omits("SECRET");
    }

    @Test
    void aProgramIsToldByItsFrameworkItsPackagesAndItsScript() {
        Tree root = new Tree()
                .file("bin/sh", Elf.program())
                .file("usr/bin/wrapper", "#!/bin/sh\nexec server\n")
                .mode("usr/bin/wrapper", 0755)
                .file("usr/bin/server", Elf.program().needs("libggml-base.so.0"))
                .file("usr/lib/libggml-base.so.0", Elf.library("libggml-base.so.0"))
                .file("var/lib/dpkg/status", "Package: libggml0\nVersion: 1\n")
                .file("var/lib/dpkg/info/libggml0.list", "/usr/lib/libggml-base.so.0\n");
        Function<String, Cli.Run> doctor =
                program -> cli.run("doctor", "--root", root, "--topology", topology(GFX1100), program);
        doctor.apply("/usr/bin/server").exits(2).says("ggml is the CPU build", "install ggml's HIP backend");
        doctor.apply("/usr/bin/wrapper").exits(1).says("it is a script for /bin/sh", "--env");
        root.without("usr/lib/libggml-base.so.0");
        doctor.apply("/usr/bin/server").exits(2).says("install libggml0 again");
    }

    @Test
    void cpuBuildGetsTheCommandThatReplacesIt() {
        doctor(system(new Venv().cpuTorch()), topology(GFX1100), VENV)
                .exits(2)
                .says(
                        "torch 2.8.0 is the CPU build",
                        "'torch[device-gfx1100]'",
                        "Torch not compiled with CUDA enabled");
    }

    @Test
    void leftoverOverrideIsUnsetAndNotReplaced() {
        Tree root = system(new Venv().amdTorch());
        doctor(root, topology(GFX1100), VENV, "HSA_OVERRIDE_GFX_VERSION=10.3.0")
                .exits(2)
                .says("unset HSA_OVERRIDE_GFX_VERSION\n")
                .omits("export");
        cli.run("supports", "gfx1100", root, "--env", "HSA_OVERRIDE_GFX_VERSION=10.3.0")
                .exits(2)
                .says("if you unset HSA_OVERRIDE_GFX_VERSION")
                .omits("11.0.0");
    }

    @Test
    void onlyAnIntegratedGpuIsHiddenForTheSakeOfACard() {
        doctor(system(new Venv().amdTorch()), topology(INTEGRATED, GFX1100), VENV)
                .exits(2)
                .says("export HIP_VISIBLE_DEVICES=1");
        Venv forIntegrated = new Venv()
                .install("k-1", Map.of("k/libk.so", Elf.library("libk.so").bundles(Gpu.bundle("gfx1036"))));
        doctor(system(forIntegrated), topology(INTEGRATED, GFX1100), VENV)
                .exits(2)
                .says("install a build of k that has code for gfx1100");
    }

    @Test
    void overrideIsTheLastResortAndIsCalledUnofficial() {
        Venv venv = new Venv()
                .install("k-1", Map.of("k/libk.so", Elf.library("libk.so").bundles(Gpu.bundle("gfx1030"))));
        doctor(system(venv), topology(GFX1031), VENV)
                .exits(2)
                .says("export HSA_OVERRIDE_GFX_VERSION=10.3.0", "unofficial");
        for (String wrong : List.of("10.3", "11.0.0")) {
            doctor(system(venv), topology(GFX1031), VENV, "HSA_OVERRIDE_GFX_VERSION=" + wrong)
                    .says("export HSA_OVERRIDE_GFX_VERSION=10.3.0", "the answer is yes");
        }
    }

    @Test
    void withoutAnEnvironmentTheSystemsRocmAnswers() {
        doctor(new Venv().files(), topology(GFX1100)).exits(0).says("the system's ROCm");
        doctor(new Venv().files(), topology(INTEGRATED)).exits(2).says("librocrand.so.1");
        doctor(new Venv().files().without("opt/rocm/lib/" + HIP), topology(GFX1100))
                .exits(2)
                .says("no ROCm was found");
    }

    @Test
    void pythonStandsForItsEnvironmentAndAProgramForItself() {
        Tree root = system(new Venv().cpuTorch())
                .file("usr/bin/python3", Elf.program())
                .link("srv/venv/bin/python", "/usr/bin/python3")
                .file("srv/venv/bin/train", "#!/srv/venv/bin/python\n")
                .file("usr/bin/app", Elf.program().bundles(Gpu.bundle("gfx1100")))
                .mode("usr/bin/app", 0755);
        List<String> machine = List.of("--root", cli.word(root), "--topology", cli.word(topology(GFX1100)));
        cli.run("doctor", machine, "/srv/venv/bin/python").exits(2).says("the CPU build");
        cli.run("doctor", machine, "/srv/venv/bin/train").exits(2).says("the CPU build");
        cli.run("doctor", machine, "app").exits(0);
        cli.run("doctor", machine, "absent").exits(1).says("no such program or environment");
    }

    @Test
    void venvThatSeesTheSystemsPackagesIsJudgedWithThem() {
        Tree root = new Venv()
                .files()
                .with(
                        "usr/lib/python3/dist-packages/",
                        Venv.distribution(
                                "torch-2.8.0", Map.of("torch/lib/libtorch_hip.so", Venv.kernels("libtorch_hip.so"))))
                .file("usr/bin/python3", Elf.program())
                .file("srv/venv/pyvenv.cfg", "home = /usr/bin\n");
        doctor(root, topology(GFX1100), VENV).exits(2).says("nothing in it has code");
        root.file("srv/venv/pyvenv.cfg", "home = /usr/bin\ninclude-system-site-packages = true\n");
        doctor(root, topology(GFX1100), VENV).exits(0);
    }

    @Test
    void leftoverChoiceOfGpusIsCorrectedUnlessSlurmMadeIt() {
        Tree root = system(new Venv().amdTorch());
        Tree gpus = topology(GFX1100, INTEGRATED);
        doctor(root, gpus, VENV, "ROCR_VISIBLE_DEVICES=1")
                .says("see only the gfx1100", "export ROCR_VISIBLE_DEVICES=0");
        doctor(root, gpus, VENV, "ROCR_VISIBLE_DEVICES=1", "SLURM_JOB_ID=7")
                .exits(2)
                .omits("export");
    }

    @Test
    void packagesCountWhereverPythonFindsThem() {
        Tree broken = Venv.distribution(
                "k-1", Map.of("k/libk.so", Venv.kernels("libk.so").needs("libgone.so")));
        for (Tree more : List.of(
                new Tree().with("srv/venv/llama.cpp/", broken),
                new Tree().with("scratch/", broken).link(Venv.SITE + "k", "/scratch/k"),
                new Tree().with("first/", broken))) {
            doctor(system(new Venv().amdTorch()).with("", more), topology(GFX1100), VENV, "PYTHONPATH=/first")
                    .exits(2)
                    .says("libgone.so not found");
        }
        Tree cpu =
                Venv.distribution("torch-2.7.0", Map.of("torch/lib/libtorch_cpu.so", Elf.library("libtorch_cpu.so")));
        doctor(system(new Venv().amdTorch()).with("first/", cpu), topology(GFX1100), VENV, "PYTHONPATH=/first")
                .exits(2)
                .says("Python takes torch from /first");
    }

    @Test
    void venvWhosePythonIsGoneDoesNotRun() {
        doctor(system(new Venv().amdTorch()).link("srv/venv/bin/python", "python3.9"), topology(GFX1100), VENV)
                .exits(2)
                .says("make the environment again");
    }

    @Test
    void gpuThatAContainerWasNotGivenIsPassedOver() {
        Tree root = system(new Venv().amdTorch()).file("dev/kfd", "").file("dev/dri/renderD129", "");
        doctor(root, topology(INTEGRATED, GFX1100), VENV).exits(0).omits("gfx1036");
    }

    @Test
    void underWslAFaultOfTheSoftwareStillShows() {
        cli.run("doctor", "--root", system(new Venv().cpuTorch()).file("dev/dxg", ""), "/srv/venv")
                .exits(2)
                .says("the CPU build", "this is WSL");
    }

    @Test
    void damagedFileNeverPasses() {
        doctor(
                        system(new Venv().amdTorch()).file(Venv.SITE + "torch/lib/libc10.so", "\177ELF"),
                        topology(GFX1100),
                        VENV)
                .exits(1)
                .says("libc10.so");
    }

    @Test
    void aDamagedLibraryIsBlamedAndNotItsUser() {
        Tree root = new Tree()
                .file("usr/bin/server", Elf.program().needs("librocblas.so.4"))
                .file(
                        "usr/lib/librocblas.so.4",
                        Arrays.copyOf(Elf.library("librocblas.so.4").bytes(), 100));
        cli.run("doctor", "--root", root, "--topology", topology(GFX1100), "/usr/bin/server")
                .exits(1)
                .says("why        /usr/lib/librocblas.so.4: truncated");
    }

    @Test
    void aBackendThatLacksALibraryIsPassedOverInSilence() {
        Tree root = new Tree()
                .file(
                        "usr/lib/libggml-hip.so",
                        Elf.library("libggml-hip.so")
                                .bundles(Gpu.bundle("gfx1100"))
                                .needs("libgone.so.1"));
        cli.run("doctor", "--root", root, "--topology", topology(GFX1100), "/usr/lib/libggml-hip.so")
                .exits(2)
                .says("libgone.so.1", "no usable GPU found");
    }

    @Test
    void noOutputNamesTheUserOrTheHost() {
        String home = "/net/home/maria";
        Tree root = new Venv()
                .files()
                .with(
                        home.substring(1) + "/env/",
                        Venv.distribution("k-1", Map.of("k/libk.so", Venv.kernels("libk.so"))))
                .file("etc/hostname", "lab7.example.org\n")
                .file("scratch/maria/" + HIP, "text");
        List<String> arguments = List.of(
                "--root",
                cli.word(root),
                "--topology",
                cli.word(topology(GFX1100)),
                "--env=HOME=" + home,
                "--env=USER=maria",
                "--env=LD_LIBRARY_PATH=/scratch/maria:" + home + "/lib:/mnt/lab7/lib");
        for (String format : List.of("text", "json")) {
            cli.run("doctor", arguments, "--format", format, home + "/env")
                    .says("~/env", "/scratch/USER:~/lib:/mnt/HOST/lib")
                    .omits("maria")
                    .omits("lab7");
        }
        cli.run("doctor", arguments, home + "/absent").exits(1).says("~/absent");
    }

    @Test
    void missingDevicesAreToldApart() {
        String kfd = "sys/class/kfd/kfd/topology/";
        Map<String, Tree> machines = Map.of(
                "usable",
                        new Tree()
                                .with(kfd, topology(GFX1100))
                                .file("dev/kfd", "")
                                .file("dev/dri/renderD128", ""),
                "no-driver", new Tree().directory("sys/class/net"),
                "no-gpu", new Tree().with(kfd, topology()).file("dev/kfd", ""),
                "not-in-container",
                        new Tree()
                                .with(kfd, topology(GFX1100))
                                .file("dev/kfd", "")
                                .file(".dockerenv", ""),
                "wsl", new Tree().file("dev/dxg", ""),
                "no-topology", new Tree());
        machines.forEach((state, files) -> {
            Cli.Run run = cli.run(
                    "doctor",
                    "--format",
                    "json",
                    "--root",
                    system(new Venv().amdTorch()).with("", files),
                    "/srv/venv");
            assertEquals(
                    state, Words.label(run.json(DoctorReport.class).devices().state()));
            run.exits(Map.of("usable", 0, "wsl", 1, "no-topology", 1).getOrDefault(state, 2));
        });
    }

    /** Root may open anything, so this test says itself which file is closed. */
    @Test
    void closedRenderNodeNamesItsGroup() throws IOException {
        Path root = cli.path(cli.word(new Tree().file("dev/kfd", "").file("dev/dri/renderD128", "")));
        Path node = root.resolve("dev/dri/renderD128");
        Files.setAttribute(node, "unix:mode", 0660);
        if ((int) Files.getAttribute(node, "unix:gid") == 0) {
            Files.setAttribute(node, "unix:gid", 109);
        }
        new Tree()
                .file("etc/group", "render:x:" + Files.getAttribute(node, "unix:gid") + ":\n")
                .writeTo(root);
        List<LocalGpus.Card> gpus =
                LocalGpus.in(cli.path(cli.word(topology(GFX1100))), Map.of(), TargetTable.bundled());
        DeviceAccess access = DeviceAccess.of(new Host(root, gpus, true, Map.of(), "/"), file -> !file.equals(node));
        assertEquals("you may not open /dev/dri/renderD128", access.description());
        assertEquals("sudo usermod -aG render \"$USER\"", access.fix().command());
    }

    @Test
    void productIsNamedAsLibdrmNamesIt() {
        Tree root = system(new Venv().amdTorch())
                .file("sys/class/drm/renderD128/device/revision", "0xcc\n")
                .file(
                        "usr/share/libdrm/amdgpu.ids",
                        "1.0.0\n744C,\tC8,\tAMD Radeon RX 7900 XTX\n744C,\tCC,\tAMD Radeon RX 7900 XT\n");
        doctor(root, topology(GFX1100), VENV).says("AMD Radeon RX 7900 XT (gfx1100)");
    }

    @Test
    void cachedChoiceOfFilesHidesNoChange() throws InterruptedException {
        Path root = cli.path(cli.word(system(new Venv()
                .amdTorch()
                .install("k-1", Map.of("k/libk.so", Elf.library("libk.so")))
                .install(
                        "m-1",
                        Map.of(
                                "m/libm2.so",
                                Elf.library("libm2.so").needs("libsite.so").runpath("/site"))))));
        List<Object> arguments = List.of("--root", root, "--topology", cli.word(topology(GFX1100)), "/srv/venv");
        Thread.sleep(2100);
        assertEquals(cli.run("doctor", arguments).exits(0), cli.run("doctor", arguments));
        assertEquals(1, cli.path("home/.cache/rocm-audit").toFile().list().length);
        new Tree()
                .file("site/libsite.so", Elf.library("libsite.so").bundles(Gpu.bundle("gfx90a")))
                .writeTo(root);
        cli.run("doctor", arguments).exits(2).says("libsite.so");
        new Tree()
                .file(Venv.SITE + "k/libk.so", Elf.library("libk.so").bundles(Gpu.bundle("gfx90a")))
                .writeTo(root);
        cli.run("doctor", arguments).exits(2).says("libk.so");
    }

    @Test
    void packagerIsNotToldToReachOutOfAnEnvironment() {
        Venv venv = new Venv()
                .install("k-1", Map.of("k/libk.so", Elf.library("libk.so").needs(HIP)));
        cli.run("check", system(venv))
                .exits(2)
                .says("add /opt/rocm/lib to LD_LIBRARY_PATH")
                .omits("$ORIGIN");
    }
}
