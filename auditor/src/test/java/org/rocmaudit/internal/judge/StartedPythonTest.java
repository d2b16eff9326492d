package org.rocmaudit.internal.judge;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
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
