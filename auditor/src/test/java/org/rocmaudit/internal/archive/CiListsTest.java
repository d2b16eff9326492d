package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

class CiListsTest extends CliTest {
    private final Suite suite = Suite.ofRocm()
            .with(tested("libfft1", "1.0-1+b1", "gfx1030 gfx1100", "gfx1030").field("Source", "fft (1.0-1)"))
            .with(tested("libfft-old", "0.9-1", "gfx803", "gfx803").field("Source", "fft"))
            .source("fft", "Testsuite: autopkgtest-pkg-python");

    private static Deb tested(String name, String version, String declared, String built) {
        return new Deb(name)
                .field("Version", version)
                .field("Depends", "libamdhip64-6")
                .declares(declared)
                .library(Elf.hip(built));
    }

    @Test
    void aSourceWithTestsIsListedWithEachGpuThatItDeclares() {
        suite.archive(cli, "--format", "ci")
                .says(
                        "libfft1,amd64,gfx1030,native,fft,1.0-1,unstable,yes\n",
                        "librocblas4,amd64,gfx1030,native,rocblas,1.0-1,unstable,no\n");
        String list = suite.archive(cli, "--format", "ci-sources", "--output", "json=sid.json")
                .says(
                        "fft,1.0-1,unstable,amd64+gfx1030,pass,\n",
                        "fft,1.0-1,unstable,amd64+gfx1100,fail,",
                        "libfft1: ",
                        "liar,1.0-1,unstable,amd64+gfx1100,unknown,it is not known")
                .out();
        assertEquals(4, list.lines().count(), list);
        assertEquals(
                list, cli.run("merge", "sid.json", "--format", "ci-sources").out());
        suite.archive(cli, "--format", "ci-sources", "--index-only")
                .says("amd64+gfx1030,unknown,")
                .omits("pass");
    }

    @Test
    void anEarlierReportDoesNotSayThatThereAreNoTests() throws IOException {
        suite.archive(cli, "--output", "json=sid.json");
        cli.write("old.json", Files.readString(cli.path("sid.json")).replaceAll(",\\s*\"hasTests\": \\w+", ""));
        cli.run("merge", "old.json", "--format", "ci")
                .says("fft,1.0-1,unstable,unknown\n")
                .omits(",no\n");
        cli.run("merge", "old.json", "--format", "ci-sources").exits(1).says("which source packages have tests");
    }
}
