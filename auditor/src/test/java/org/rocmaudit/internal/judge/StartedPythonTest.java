package org.rocmaudit.internal.judge;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Venv;

/** An image that starts Python is answered for by what that Python can import. */
class StartedPythonTest extends CliTest {
    private static final String SYSTEM_SITE = "usr/local/lib/python3.12/dist-packages/";

    private static Oci starting(String python, Venv venv) {
        venv.files()
                .file("usr/bin/python3", Elf.program())
                .link("srv/venv/bin/python3", "/usr/bin/python3")
                .file("srv/app.py", "import torch\n");
        return venv.image().setting("Cmd", "[\"" + python + "\", \"/srv/app.py\"]");
    }

    private static Venv isolated(Venv venv) {
        venv.files().file("srv/venv/pyvenv.cfg", "include-system-site-packages = false\n");
        return venv;
    }

    private Cli.Run answer(int exit, Oci image) {
        cli.run("check", "--expect", "gfx1100", image).exits(exit);
        return cli.run("supports", "gfx1100", image).exits(exit);
    }

    @Test
    void anotherPythonDoesNotImportFromTheVenv() {
        answer(0, starting("/srv/venv/bin/python3", isolated(new Venv().amdTorch())));
        Oci notActivated = starting("/usr/bin/python3", isolated(new Venv().amdTorch()));
        answer(1, notActivated).says("/usr/bin/python3", "nothing in its environment uses an AMD GPU");
        answer(0, notActivated.env("PYTHONPATH=/" + Venv.SITE));
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 0"})
    void aVenvSaysWhetherTheSystemsPackagesCount(boolean included, int exit) {
        Venv venv = new Venv().cpuTorch();
        venv.files()
                .file("srv/venv/pyvenv.cfg", "home = /usr/bin\ninclude-system-site-packages = " + included + "\n")
                .with(SYSTEM_SITE, Venv.distribution("k-1", Map.of("k/m" + Venv.TAG, Venv.kernels("m"))));
        answer(exit, starting("/srv/venv/bin/python3", venv));
    }

    private static Tree amdTorch() {
        return Venv.distribution(
                "torch-2.8.0+rocm7.1", Map.of("torch/lib/libtorch_hip.so", Venv.kernels("libtorch_hip.so")));
    }

    @ParameterizedTest
    @CsvSource({
        "usr/bin/python3.12, usr/local/lib/python3.12/dist-packages, A=b, 0",
        "usr/bin/python3.12, usr/local/lib/python3.10/dist-packages, A=b, 1",
        "usr/bin/python3.12, pyenv/lib/python3.12/site-packages, A=b, 1",
        "pyenv/bin/python3.12, pyenv/lib/python3.12/site-packages, A=b, 0",
        "pyenv/bin/python3.12, usr/local/lib/python3.12/dist-packages, A=b, 1",
        "conda/bin/python3.12, home/a/.local/lib/python3.12/site-packages, HOME=/home/a, 0",
        "usr/bin/python3.12, root/.local/lib/python3.12/site-packages, HOME=/home/a, 1",
        "conda/bin/python3.12, deps/lib/python3.12/site-packages, PYTHONUSERBASE=/deps, 0",
        "conda/bin/python3.12, deps, PYTHONPATH=deps, 0",
        "conda/bin/python3.12, srv, A=b, 0",
        "usr/bin/python3.12, srv/venv/lib/python3.12/site-packages, PYTHONPATH=/srv, 1",
        "copy/bin/python3.12, conda/lib/python3.12/site-packages, A=b, 0"
    })
    void onlyWhatIsOnItsSearchPathCounts(String python, String site, String variable, int exit) {
        Venv venv = isolated(new Venv());
        venv.files()
                .file(python, Elf.program())
                .file("pyenv/bin/pip", "")
                .file("pyenv/lib/python3.12/os.py", "")
                .file("conda/bin/pip", "")
                .file("conda/conda-meta/history", "")
                .file("copy/pyvenv.cfg", "home = /conda/bin\ninclude-system-site-packages = true\n")
                .with(site + "/", amdTorch());
        answer(exit, starting("/" + python, venv).env(variable));
    }

    @Test
    void aVenvsTorchHidesTheSystems() {
        Venv venv = new Venv().cpuTorch();
        venv.files()
                .file("srv/venv/pyvenv.cfg", "include-system-site-packages = true\n")
                .with(SYSTEM_SITE, amdTorch());
        answer(1, starting("/srv/venv/bin/python3", venv));
    }

    @Test
    void aManagerMayStartAnyEnvironment() {
        Venv venv = isolated(new Venv().amdTorch());
        venv.files().file("usr/bin/poetry", "#!/usr/bin/python3\n").mode("usr/bin/poetry", 0755);
        answer(0, starting("/usr/bin/poetry", venv));
    }

    @Test
    void aProgramAnswersOnlyForPythonWithoutAFramework() {
        Elf program = Elf.program().needs("librocrand.so.1").runpath("/opt/rocm/lib");
        Venv wrapper = isolated(new Venv());
        wrapper.files().file("srv/server", program);
        answer(0, starting("/srv/venv/bin/python3", wrapper));

        Venv withTorch = isolated(new Venv().cpuTorch());
        withTorch.files().file("srv/server", program);
        answer(1, starting("/srv/venv/bin/python3", withTorch)).says("torch 2.8.0 is the CPU build");
    }

    @Test
    void anInterpreterAsTheEntryPointIsNotKnownToUseNoGpu() {
        Oci image = starting("/srv/venv/bin/python3", isolated(new Venv().amdTorch()));
        cli.run("supports", "gfx1100", image, "--entry", "/srv/venv/bin/python3")
                .exits(1)
                .says("it is an interpreter");
        cli.run("check", "--expect", "gfx1100", image, "--entry", "/srv/venv/bin/python3")
                .exits(1)
                .says("directory of its Python environment");
    }
}
