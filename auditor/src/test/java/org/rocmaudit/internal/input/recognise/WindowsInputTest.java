package org.rocmaudit.internal.input.recognise;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** Software for Windows never passes, and its stray files in software for Linux change nothing. */
class WindowsInputTest extends CliTest {
    private static final byte[] PLAIN = binary(".text");
    private static final byte[] WITH_KERNELS = binary(".hip_fat");

    private static byte[] binary(String section) {
        return new Out()
                .text("MZ")
                .raw(new byte[58])
                .ints(4, 64)
                .text("PE\0\0")
                .ints(2, 0x8664, 2)
                .raw(new byte[12])
                .ints(2, 240, 0)
                .raw(new byte[240 + 40])
                .text(section)
                .raw(new byte[40])
                .done();
    }

    @Test
    void gpuCodeIsNotChecked() {
        Tree files = new Tree().file("ggml-hip.dll", WITH_KERNELS);
        cli.check(files.zip()).exits(1).says("ggml-hip.dll", "Windows", "--exclude");
        cli.run("supports", "gfx1100", files).exits(1).says(": unknown");
        cli.check(WITH_KERNELS).exits(1).says("Windows");
        files.file("libdemo.so.1", Elf.hip("gfx1100"));
        cli.check(files).exits(1);
        cli.check(files, "--exclude", "*.dll").exits(0);
    }

    @Test
    void inputWithOnlyWindowsBinariesIsNotChecked() {
        Tree files = new Tree().file("app.exe", PLAIN);
        for (Object input : List.of(
                files,
                new Tree().file("inner.zip", files.zip()),
                cli.write("a-1-py3-none-win_amd64.whl", files.zip()))) {
            cli.check(input).exits(1).says("only binaries are for Windows");
            cli.run("supports", "gfx1100", input).exits(1).says(": unknown").omits(": no");
        }
    }

    @Test
    void strayFilesChangeNothing() {
        Tree venv = new Tree().file("pyvenv.cfg", "").file("lib/python3.12/site-packages/pip/t64.exe", PLAIN);
        for (Object input : List.of(
                venv,
                new Oci().layer("COPY", venv),
                cli.write(
                        "pip-1-py3-none-any.whl",
                        new Tree().file("pip/t64.exe", PLAIN).zip()),
                new Deb("mingw").file("usr/lib/mingw/zlib1.dll", PLAIN),
                new Tree().file("setup.exe", PLAIN).file("libdemo.so.1", Elf.hip("gfx1100")))) {
            assertEquals(List.of(), cli.check(input).exits(0).subject().extent().notOpened());
        }
    }

    @Test
    void cutHeadersAreNoCrash() {
        for (int length = 1; length < WITH_KERNELS.length; length += 13) {
            cli.check(new Deb("cut").file("usr/lib/a.dll", Arrays.copyOf(binary(".text"), length)))
                    .exits(0);
        }
    }
}
