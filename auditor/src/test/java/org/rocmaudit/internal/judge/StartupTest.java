package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.LdSoCache;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** An image as something that starts. */
class StartupTest extends CliTest {
    private static final String LOADER = "/lib64/ld-linux-x86-64.so.2";

    static Elf program(String... imports) {
        return Elf.program().interpreter(LOADER).needs("libc.so.6").calls(imports);
    }

    static Tree system() {
        return new Tree()
                .file("etc/passwd", "root:x:0:0::/:/bin/sh\napp:x:1000:1000::/:/bin/sh\n")
                .file("etc/group", "root:x:0:\nrender:x:44:other,app\n")
                .file(LOADER.substring(1), Elf.library("ld-linux-x86-64.so.2"))
                .file("usr/lib/libc.so.6", Elf.library("libc.so.6").defines("execve", "dlopen"))
                .file("usr/lib/libdemo.so.1", Elf.hip("gfx1100"))
                .file("bin/sh", program("execve"))
                .file("usr/bin/env", program("execve"))
                .file("usr/bin/cpu", program())
                .file("usr/bin/server", program().needs("libdemo.so.1"));
    }

    static Oci starting(String command, Tree files) {
        return new Oci().layer("COPY", files).setting("Entrypoint", "['" + command + "']");
    }

    private Cli.Run expecting(Oci image, Object... more) {
        return cli.check(image, "--expect", "gfx1100", List.of(more));
    }

    private void cannotStart(Oci image, String cause) {
        expecting(image).exits(2).says("cannot-start", cause);
        cli.run("supports", "gfx1100", image).exits(2).says(cause);
    }

    @Test
    void commandIsFoundAsARuntimeFindsIt() {
        expecting(starting("server", system())).exits(0);
        expecting(starting("./server", system()).setting("WorkingDir", "'/usr/bin'"))
                .exits(0);
        expecting(starting("", system()).setting("Cmd", "['server','--help']")).exits(0);
        expecting(starting("server", system().file("usr/local/bin/server", "not executable")))
                .exits(0);
        expecting(new Oci().layer("COPY", system()).setting("Cmd", "'server'").setting("Volumes", "{'/d':null}"))
                .exits(0);
        expecting(starting("/data/run", system()).setting("Volumes", "{'/data':{}}"))
                .exits(0);
        cannotStart(starting("server", system()).env("PATH=/bin"), "'server' is not in PATH");
        cannotStart(starting("server --help", system()), "is not in PATH");
        cannotStart(starting("./server", system()), "does not exist");
        cannotStart(starting("sh','-c','/app/gone --port 80", system()), "has sh start /app/gone");
        cannotStart(starting("sh','-c','exec gone", system()), "has sh start gone");
        cannotStart(starting("sh','/gone.sh", system()), "/gone.sh");
        cannotStart(starting("env','gone", system()), "has env start gone");
        for (String sound : List.of(
                "sh','-c','cd /usr/bin && ./server",
                "sh','-c','exec server",
                "sh','-c','$TOOLS/x",
                "env','A=b','server")) {
            expecting(starting(sound, system())).exits(0);
        }
        Tree beside = system().file("app/libdemo.so.1", Elf.hip("gfx1100")).without("usr/lib/libdemo.so.1");
        expecting(starting("server", beside).env("LD_LIBRARY_PATH=.").setting("WorkingDir", "'/app'"))
                .exits(0);
        cannotStart(starting("/usr/bin", system()), "is no regular file");
        cannotStart(starting("/usr/lib/libdemo.so.1", system()), "is no program");
        cannotStart(starting("server", system()).setting("WorkingDir", "'/bin/sh'"), "is no directory");
        cannotStart(starting("server", system().without(LOADER.substring(1))), "server's interpreter");
    }

    @Test
    void deletedCommandNamesItsLayerAndIsALossInDiff() {
        Oci broken = starting("/usr/bin/server", system()).layer("RUN rm", new Tree().file("usr/bin/.wh.server", ""));
        expecting(broken).exits(2).says("removed by layer 2: RUN rm");
        cli.run("diff", starting("/usr/bin/server", system()), broken).exits(2).says("cannot-start", "gfx1100");
        expecting(broken, "--only", "expected-target-missing").exits(2);
    }

    private static Oci script(String text) {
        return starting("/start", system().file("start", text).mode("start", 0755));
    }

    @Test
    void scriptNeedsItsInterpreter() {
        expecting(script("#!/bin/sh\nexec server\n")).exits(0);
        expecting(script("#!/usr/bin/env sh\n")).exits(0);
        cannotStart(starting("/start", system().file("start", "#!/bin/sh\n")), "has no execute bit");
        expecting(script("#!/usr/bin/env -S -u FOO A=b sh -e\n")).exits(0);
        cannotStart(script("#!/usr/bin/env sh -e\n"), "sh -e does not exist");
        cannotStart(script("#!sh\n"), "sh does not exist");
        cannotStart(script("#!/usr/bin/env cpu\n").env("PATH=/bin"), "/bin/cpu does not exist");
        cannotStart(script("#!/bin/bash\n"), "/bin/bash does not exist");
        cannotStart(script("#!/usr/bin/env python3\n"), "python3 does not exist");
        cannotStart(script("#!/bin/sh\r\nexec server\r\n"), "DOS line ends");
        cannotStart(script("exec server\n"), "#! line");
        cannotStart(script("#!/start\n"), "nested too deeply");
    }

    @Test
    void kernelRunsFiveNestedScripts() {
        Tree files = system();
        for (int i = 1; i <= 6; i++) {
            files.file("s" + i, i == 1 ? "#!/bin/sh\n" : "#!/s" + (i - 1) + "\n")
                    .mode("s" + i, 0755);
        }
        expecting(starting("/s5", files)).exits(0);
        cannotStart(starting("/s6", files), "nested too deeply");
    }

    @ParameterizedTest
    @CsvSource({"PATH=.:/bin", "PATH=/bin:"})
    void onlyRuncRefusesARelativeEntryOfPath(String path) {
        cannotStart(starting("server", system()).env(path).setting("WorkingDir", "'/usr/bin'"), "runc refuses");
        expecting(starting("sh','-c','server", system()).env(path).setting("WorkingDir", "'/usr/bin'"))
                .exits(0);
    }

    static Tree withLibraryInOpt() {
        return system().without("usr/lib/libdemo.so.1").file("opt/lib/libdemo.so.1", Elf.hip("gfx1100"));
    }

    @Test
    void userMustReadTheCacheThatLeadsToALibrary() {
        byte[] cache = LdSoCache.of("/opt/lib/libdemo.so.1");
        Tree files = withLibraryInOpt().file("etc/ld.so.cache", cache).mode("etc/ld.so.cache", 0600);
        expecting(starting("server", files)).exits(0);
        cannotStart(starting("server", files).setting("User", "'app'"), "may not read /etc/ld.so.cache");
        files.file("usr/lib/libdemo.so.1", Elf.hip("gfx1100"));
        expecting(starting("server", files).setting("User", "'app'")).exits(0);
    }

    @Test
    void commandDoesNotStartWithoutLdconfig() {
        Tree files = withLibraryInOpt().file("etc/ld.so.conf", "/opt/lib\n");
        cannotStart(starting("server", files), "libdemo.so.1, which is not in /etc/ld.so.cache");
        expecting(starting("sh", files), "--entry", "server").exits(2).says("cannot-start");
        expecting(starting("sh", files)).exits(2).says("until ldconfig has run");
    }

    @Test
    void whyItRunsNowhereIsToldForTheGpuThatItWasBuiltFor() {
        Tree files = system().file("usr/lib/libamdhip64.so.6", Elf.library("libamdhip64.so.6"))
                .file(
                        "usr/lib/libamd_comgr.so.3",
                        Elf.library("libamd_comgr.so.3").mentions(ElfFacts.COMGR_CALL))
                .file("usr/lib/libdemo.so.1", Elf.hip("gfx1100").needs("libgone.so"));
        cli.run("check", starting("server", files))
                .says("runs on    no GPU (/usr/bin/server: does not load")
                .omits("gfx600");
    }

    @Test
    void aPackageFindsTheDirectoriesInTheLdSoConfOfItsSystem() {
        Tree system = withLibraryInOpt().file("etc/ld.so.conf", "/opt/lib\n");
        Deb deb = new Deb("app")
                .file("usr/bin/app", program().needs("libdemo.so.1").bytes());
        cli.run("supports", "gfx1100", deb, "--with", "rootfs:" + cli.word(system))
                .exits(0);
    }

    @Test
    void aSystemWhoseLibraryLostItsSonameLinkDoesNotRun() {
        Tree files = system().without("usr/lib/libdemo.so.1")
                .file("usr/lib/libdemo.so.1.1", Elf.hip("gfx1100"))
                .file("etc/ld.so.cache", LdSoCache.of("/usr/lib/libdemo.so.1"));
        cli.run("supports", "gfx1100", "--entry", "/usr/bin/server", "rootfs:" + cli.word(files))
                .exits(2)
                .says("ld.so does not find libdemo.so.1\n", "run ldconfig");
    }

    @Test
    void aPluginNeedsNoCacheForWhatItsHostHasLoaded() {
        Tree files = withLibraryInOpt()
                .file("etc/ld.so.conf", "/opt/lib\n")
                .file("opt/a/plug.so", Elf.library("plug.so").needs("libdemo.so.1"))
                .file(
                        "usr/bin/server",
                        program().needs("libdemo.so.1", "plug.so").runpath("/opt/a:/opt/lib"));
        cli.run("supports", "gfx1100", "rootfs:" + cli.word(files)).exits(0);
        files.file("usr/bin/server", program().needs("libdemo.so.1", "plug.so").runpath("/opt/a"));
        cli.run("supports", "gfx1100", "rootfs:" + cli.word(files)).exits(2).says("/opt/a/plug.so", "ldconfig");
    }

    @Test
    void aDirectoryDoesNotRenewTheCacheOfTheSystemThatItRunsOn() {
        Tree system = withLibraryInOpt()
                .file("etc/ld.so.conf", "include /etc/ld.so.conf.d/*.conf\n")
                .file("etc/ld.so.conf.d/opt.conf", "/opt/lib\n")
                .file("etc/ld.so.cache", LdSoCache.of("/usr/lib/libc.so.6"));
        Tree app = new Tree().file("app", program().needs("libdemo.so.1"));
        cli.run("supports", "gfx1100", app, "--with", "rootfs:" + cli.word(system))
                .exits(2)
                .says("ldconfig");
        Deb deb = new Deb("app")
                .file("usr/bin/app", program().needs("libdemo.so.1").bytes());
        cli.run("supports", "gfx1100", deb, "--with", "rootfs:" + cli.word(system))
                .omits("ldconfig");
        system.without("etc/ld.so.conf.d/opt.conf").file("etc/ld.so.cache", LdSoCache.of("/opt/lib/libdemo.so.1"));
        cli.run("supports", "gfx1100", app, "--with", "rootfs:" + cli.word(system))
                .exits(0);
    }

    @ParameterizedTest
    @CsvSource({"app, 04755, 0, 2", "app, 02755, 0, 2", "root, 04755, 1000, 2", "root, 06755, 0, 0", "app, 0755, 0, 0"})
    void setIdProgramIgnoresOriginAndLibraryPath(String user, String mode, int owner, int exit) {
        Elf byOrigin = program().needs("libdemo.so.1").runpath("$ORIGIN/../lib");
        for (Elf app : List.of(byOrigin, program().needs("libdemo.so.1"))) {
            Tree files = withLibraryInOpt()
                    .file("opt/bin/app", app)
                    .mode("opt/bin/app", Integer.parseInt(mode, 8))
                    .owner("opt/bin/app", owner, owner);
            Oci image = starting("/opt/bin/app", files)
                    .env("LD_LIBRARY_PATH=/opt/lib")
                    .setting("User", "'" + user + "'");
            assertEquals(exit == 2, expecting(image).exits(exit).rules().contains("cannot-start"));
        }
    }

    @Test
    void setIdProgramKeepsAnOriginThatLeadsToASystemDirectory() {
        for (String prefix : List.of("usr", "opt")) {
            Tree files = system().file(prefix + "/lib/own/libown.so", Elf.library("libown.so"))
                    .file(
                            prefix + "/bin/app",
                            program().needs("libdemo.so.1", "libown.so").runpath("$ORIGIN/../lib/own"))
                    .mode(prefix + "/bin/app", 04755);
            expecting(starting("/" + prefix + "/bin/app", files).setting("User", "'app'"))
                    .exits(prefix.equals("usr") ? 0 : 2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', 0600, 5, 5, 0",
        "app, 0600, 0, 0, 2",
        "app, 0600, 1000, 0, 0",
        "app, 0640, 0, 44, 0",
        "app:root, 0640, 0, 44, 2",
        "1000, 0640, 0, 1000, 0",
        "2000, 0640, 0, 0, 0",
        "2000:2000, 0640, 0, 0, 2",
        "app, 0044, 1000, 0, 2",
        "nobody, 0644, 0, 0, 2",
        "app:video, 0644, 0, 0, 2"
    })
    void userMustExistAndReadTheLibraries(String user, String mode, int owner, int group, int exit) {
        String library = "usr/lib/libdemo.so.1";
        Tree files = system().mode(library, Integer.parseInt(mode, 8)).owner(library, owner, group);
        for (String command : List.of("server", "sh")) {
            assertEquals(
                    exit == 0 ? List.of() : List.of("cannot-start"),
                    expecting(starting(command, files).setting("User", "'" + user + "'"))
                            .exits(exit)
                            .rules());
        }
        expecting(starting("cpu", files).setting("User", "'" + user + "'"), "--entry", "server")
                .exits(exit);
    }

    @Test
    void whatTheUserDoesNotNeedOrWasNotReadIsNoObjection() {
        Tree files = system().file("opt/admin", program().bundles(Gpu.bundle("gfx1100")))
                .mode("opt/admin", 0744);
        expecting(starting("sh", files).setting("User", "'app'")).exits(0);
        expecting(starting("sh", files).setting("User", "'app'"), "--exclude", "passwd")
                .exits(0);
        files.file("store/x/etc/passwd", "guest:x:5:5\n").link("etc/passwd", "/store/x/etc/passwd");
        expecting(starting("sh", files).setting("User", "'guest'")).exits(0);
        expecting(starting("sh", files).setting("User", "'app'")).exits(2);
    }

    @Test
    void laterLayerCanLockADirectory() {
        Tree files = system().file("opt/app/server", program().needs("libdemo.so.1"))
                .file("root/libmine.so", Elf.hip("gfx1100"))
                .mode("root/libmine.so", 0600);
        Oci image = starting("/opt/app/server", files).setting("User", "'app'");
        expecting(image).exits(0);
        expecting(starting("sh", files).setting("User", "'app'")).exits(0);
        cannotStart(image.layer("RUN chmod", new Tree().directory("opt").mode("opt/", 0700)), "/opt has mode 0700");
    }

    @Test
    void commandThatIsKnownToReachNoGpuCodeFailsOnlyTheQuestionAboutAGpu() {
        expecting(starting("cpu", system())).exits(2).says("loads none of the GPU code");
        cli.run("supports", "gfx1100", starting("cpu", system())).exits(2);
        assertEquals(List.of(), cli.check(starting("cpu", system())).exits(0).rules());
        expecting(starting("cpu", system()), "--entry", "server").exits(0);
        expecting(starting("cpu", system()), "--opens", "cpu=libdemo.so.1").exits(0);
        expecting(starting("cpu", system()).env("LD_PRELOAD=libdemo.so.1")).exits(0);
    }

    @Test
    void whateverMayStartOrOpenAnythingLetsTheWholeImageAnswer() {
        expecting(starting("sh", system())).exits(0);
        expecting(starting(LOADER, system())).exits(0);
        expecting(starting("/go", system().file("go", program().mentions(" Go buildinf:"))))
                .exits(0);
        expecting(starting("/static", system().file("static", Elf.program()))).exits(0);
        Tree embedding = system().file("usr/bin/cpu", program().needs("libpython.so"))
                .file("usr/lib/libpython.so", Elf.library("libpython.so").calls("dlopen"));
        expecting(starting("cpu", embedding)).exits(0);
    }

    @Test
    void ggmlReachesTheGpuOnlyThroughItsBackend() {
        Tree files = system().file("usr/bin/cpu", program().needs("libggml.so.0"))
                .file("usr/lib/libggml.so.0", Elf.library("libggml.so.0").calls("dlopen"));
        expecting(starting("cpu", files)).exits(2);
        files.file("work/libggml-hip.so", Elf.library("libggml-hip.so").bundles(Gpu.bundle("gfx1100")));
        expecting(starting("cpu", files)).exits(2);
        expecting(starting("cpu", files).setting("WorkingDir", "'/work'")).exits(0);
    }
}
