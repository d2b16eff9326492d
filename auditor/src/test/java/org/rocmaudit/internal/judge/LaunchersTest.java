package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.rocmaudit.internal.judge.StartupTest.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** An image's command is followed through plain launchers, and through nothing else. */
class LaunchersTest extends CliTest {
    private static final List<String> PREFIXES = List.of(
            "env A=b", "tini -g --", "dumb-init", "gosu root", "nice -n 5", "nohup", "stdbuf -oL", "timeout -s INT 9");

    private static final List<String> PLAIN_LINES = List.of(
            "# it's a comment",
            "set -eu -o xtrace",
            "echo \"starting $0\" >&2",
            "A=${A:-x} B='a b'",
            "export PATH=\"/opt/bin${PATH:+:$PATH}\"",
            "export C=${A:-}:${UNSET:-}",
            "cd /usr && umask 022");

    private static Tree system() {
        Tree files = StartupTest.system().file("usr/bin/sleep", program()).file("usr/bin/python3", program("dlopen"));
        PREFIXES.forEach(prefix -> files.file("usr/bin/" + prefix.split(" ")[0], program("execve")));
        return files;
    }

    private static Oci image(Tree files, String... command) {
        return StartupTest.starting(String.join("','", command), files);
    }

    private static Oci script(Tree files, String lines) {
        return image(files.file("app/start", "#!/bin/sh\n" + lines + "\n").mode("app/start", 0755), "/app/start");
    }

    private Cli.Run expecting(Oci image) {
        return cli.check(image, "--expect", "gfx1100");
    }

    @Test
    void plainLauncherChangesNoAnswer() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 40); seed++) {
            Random random = new Random(seed);
            String program = List.of("server", "cpu", "gone", "sleep", "sh").get(seed % 5);
            Tree files = system();
            if (random.nextInt(3) == 0) {
                files.file("usr/lib/libdemo.so.1", Elf.hip("gfx90a"));
            }
            List<String> command = List.of(program);
            for (int depth = random.nextInt(5); depth >= 0; depth--) {
                command = launched(command, files, "start" + depth, random);
            }
            Cli.Run direct = expecting(image(files, program));
            Oci wrapped = image(files, command.toArray(String[]::new));
            assertEquals(direct.rules(), expecting(wrapped).exits(direct.exit()).rules(), "seed " + seed);
            cli.run("supports", "gfx1100", wrapped).exits(direct.exit());
        }
    }

    private static List<String> launched(List<String> command, Tree files, String script, Random random) {
        List<String> launcher = new ArrayList<>();
        int form = random.nextInt(4);
        if (form == 0) {
            launcher.addAll(
                    List.of(PREFIXES.get(random.nextInt(PREFIXES.size())).split(" ")));
        } else if (form == 1 && command.stream().noneMatch(word -> word.contains(" "))) {
            return List.of("sh", "-c", (random.nextBoolean() ? "exec " : "") + String.join(" ", command));
        } else {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? "#!/bin/sh -e\n" : "#!/usr/bin/env sh\n");
            PLAIN_LINES.stream().filter(line -> random.nextBoolean()).forEach(line -> text.append(line + "\n"));
            files.file(script, text + (random.nextBoolean() ? "exec " : "") + "\"$@\"\n")
                    .mode(script, 0755);
            launcher.addAll(form == 2 ? List.of("sh", "/" + script) : List.of("/" + script));
        }
        launcher.addAll(command);
        return launcher;
    }

    private static Tree withPrivateLibrary() {
        return system().without("usr/lib/libdemo.so.1").file("app/lib/libdemo.so.1", Elf.hip("gfx1100"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export LD_LIBRARY_PATH=/app/lib:$LD_LIBRARY_PATH\nexec server \"$@\"",
                "LD_LIBRARY_PATH=/app/lib\nexport LD_LIBRARY_PATH\nserver --port $PORT",
                "HERE=\"$(cd \"$(dirname \"$0\")\" && pwd)\"\nLD_LIBRARY_PATH=\"$HERE/lib\" \\\n  exec server",
                "cd \"$(dirname \"$0\")\"\nexec env LD_LIBRARY_PATH=lib server >/dev/null 2>&1",
                "export LD_LIBRARY_PATH=${LIBS:-/app/lib}\ncpu\nif true; then server; fi"
            })
    void programHasTheVariablesAndDirectoryOfItsLaunchers(String lines) {
        expecting(script(withPrivateLibrary(), lines)).exits(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LD_LIBRARY_PATH=/app/lib\nexec server",
                "export LD_LIBRARY_PATH=/app/lib\nunset LD_LIBRARY_PATH\nserver",
                "export LD_LIBRARY_PATH='$PWD/app/lib'\nserver"
            })
    void onlyWhatIsExportedCounts(String lines) {
        expecting(script(withPrivateLibrary(), lines)).exits(2).says("libdemo.so.1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gone",
                "exec tini -- /gone",
                "python3 -u gone.py",
                "sh gone",
                "gone && server",
                "gosu gone server"
            })
    void eachStepMustStart(String lines) {
        expecting(script(system(), lines)).exits(2).says("cannot-start", "gone");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server; exec cpu",
                "server & exec cpu",
                "cpu && server",
                "cpu | server",
                "cpu $(server)",
                "cpu `server`",
                "gone || server",
                ". /etc/profile\nexec gone",
                "cpu\nexec gone",
                "cd /mounted\nexec ./gone",
                "exec $TOOLS/gone",
                "exec ~app/gone",
                "PATH=$TOOLS:$PATH\ngone",
                "exec /opt/*/gone",
                "exec -a name gone",
                "tini --new gone",
                "python3 -m gone",
                "sh -lc gone",
                "cat <<END\ngone\nEND",
                "echo 'open\ngone",
                "exec /app/start \"$@\" \"$@\" x",
                "A+=b gone"
            })
    void whatIsNotPlainIsNoFailure(String lines) {
        expecting(script(system(), lines)).exits(0);
    }

    @Test
    void longOrGrowingScriptIsNotFollowed() {
        expecting(script(system(), "# padding\n".repeat(500) + "exec gone")).exits(0);
        expecting(script(system(), "A=x\n" + "A=$A$A\n".repeat(100) + "exec gone"))
                .exits(0);
    }

    @Test
    void extractKeepsWhatTheStartNeeds() {
        Oci image = script(withPrivateLibrary(), "cd /app/lib\nexport LD_LIBRARY_PATH=$PWD\nexec nice server");
        cli.run("extract", image, "--to", "oci:whole:v1").exits(0);
        cli.check("oci:whole:v1", "--expect", "gfx1100").exits(0);
        cli.run("extract", image, "--without", "nice", "--to", "oci:broken:v1").exits(2);
        cli.run("extract", image, "--entry", "server", "--to", "oci:entry:v1").exits(0);
        cli.check("oci:entry:v1", "--expect", "gfx1100").exits(0);
        // The script starts another program here, so its variables do not count for the entry.
        cli.check(script(withPrivateLibrary(), "export LD_LIBRARY_PATH=/app/lib\nexec cpu"), "--entry", "server")
                .exits(2);
        cli.run("extract", script(system(), "cd /etc\nexec nice cpu"), "--entry", "server", "--to", "oci:slim:v1")
                .exits(0);
        cli.check("oci:slim:v1").exits(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set -eu\nexport LD_LIBRARY_PATH=/app/lib:$LD_LIBRARY_PATH\nexec server",
                "export LD_LIBRARY_PATH=/app/lib\nif true; then unset LD_LIBRARY_PATH; fi\nexec server",
                "export LD_LIBRARY_PATH=/app/lib\n. /env.sh\nexec server",
                "server\nexport LD_LIBRARY_PATH=/app/lib\nexec sleep 1"
            })
    void anExportThatMayNotHoldDoesNotCount(String lines) {
        cli.run("supports", "gfx1100", script(withPrivateLibrary(), lines)).exits(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export HIP_VISIBLE_DEVICES=1\nif true; then export HIP_VISIBLE_DEVICES=0; fi\nexec server",
                "export LD_LIBRARY_PATH=$APP_LIB\nexec server",
                "echo server > /run.sh\nexec sh /run.sh"
            })
    void whatIsNotKnownIsNoFault(String lines) {
        cli.run("supports", "gfx1100", script(withPrivateLibrary(), lines).env("LD_LIBRARY_PATH=/app/lib"))
                .exits(0);
    }

    @Test
    void aYesSaysWhereTheCommandWasNotFollowed() {
        String notice = "the image starts /app/start, which may run anything";
        cli.run("supports", "gfx1100", script(system(), "if true; then server; fi"))
                .exits(0)
                .says(notice);
        cli.run("supports", "gfx1100", script(system(), "exec server")).exits(0).omits(notice);
    }

    @ParameterizedTest
    @CsvSource({"0.5.12-2, 2", "0.5.12-6ubuntu5, 2", "0.5.12-7, 0", "0.5.12-12, 0", "0.5.13.1-1, 0"})
    void theVersionOfDashSaysWhetherItHasPipefail(String version, int exit) {
        Tree files = withPrivateLibrary()
                .without("bin/sh")
                .link("bin/sh", "dash")
                .file("bin/dash", program("execve"))
                .file("var/lib/dpkg/status", "Package: dash\nStatus: install ok installed\nVersion: " + version + "\n");
        Cli.Run run = expecting(script(files, "set -eo pipefail\nexport LD_LIBRARY_PATH=/app/lib\nexec server"))
                .exits(exit);
        if (exit != 0) {
            run.says("pipefail");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "dash, -e, '', 0",
        "dash, -eu, '', 2",
        "dash, -o nounset, '', 2",
        "dash, -u, set +u, 0",
        "dash, -e, set -o nounset, 2",
        "dash, -e, set -o pipefail, 2",
        "dash, -eo pipefail, '', 2",
        "dash, -e, set -o errtrace, 2",
        "dash, -e, set -E, 2",
        "bash, -e, set -Eeo pipefail, 0",
        "bash, -e, set pipefail, 2",
        "busybox, -e, set -o pipefail, 0"
    })
    void optionsOfAShellCountWhereverTheyAreGiven(String shell, String options, String set, int exit) {
        String lines = set + "\nexport LD_LIBRARY_PATH=/app/lib:$UNSET\nexec server";
        Tree files =
                withPrivateLibrary().without("bin/sh").link("bin/sh", shell).file("bin/" + shell, program("execve"));
        files.file("start", "#!/bin/sh " + options + "\n" + lines).mode("start", 0755);
        String sh = "sh','" + options.replace(" ", "','");
        expecting(image(files, "/start")).exits(exit);
        expecting(image(files, sh, "/start")).exits(exit);
        expecting(image(files, sh, "-c", lines.strip().replace("\n", "; "))).exits(exit);
    }

    @ParameterizedTest
    @CsvSource({
        "export HIP_VISIBLE_DEVICES=-1, HIP_VISIBLE_DEVICES=0, 2",
        "export HIP_VISIBLE_DEVICES=0, HIP_VISIBLE_DEVICES=-1, 0",
        "unset HIP_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES=-1, 0",
        "true, HIP_VISIBLE_DEVICES=-1, 2",
        "export HSA_OVERRIDE_GFX_VERSION=$GFX, GFX=11.0.0, 0",
        "export HSA_OVERRIDE_GFX_VERSION=${GFX:-11.0.0}, GFX=10.3.0, 2"
    })
    void scriptStartsWithTheVariablesThatTheUserGives(String line, String given, int exit) {
        cli.run("supports", "gfx1100", script(system(), line + "\nexec server"), "--env", given)
                .exits(exit);
    }

    @ParameterizedTest
    @CsvSource({
        "export HSA_OVERRIDE_GFX_VERSION=$GFX, 2",
        "export ROCR_VISIBLE_DEVICES=$1, 2",
        "export HSA_XNACK=$MODE, 0",
        "export HSA_OVERRIDE_GFX_VERSION, 0",
        "export HSA_OVERRIDE_GFX_VERSION; HSA_OVERRIDE_GFX_VERSION=$GFX, 2"
    })
    void whatNobodySetsIsEmptyInAVariableOfTheGpu(String line, int exit) {
        Oci image = script(system(), line + "\nexec server");
        expecting(image).exits(exit);
        cli.run("supports", "gfx1100", image).exits(exit);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export LD_LIBRARY_PATH=$HOME/lib\nexec server",
                "export LD_LIBRARY_PATH=~/lib\nexec server",
                "LD_LIBRARY_PATH=/none:~/lib server",
                "cd ~\nLD_LIBRARY_PATH=lib server"
            })
    void homeIsThatOfTheUser(String lines) {
        Tree files =
                withPrivateLibrary().file("etc/passwd", "root:x:0:0::/app:/bin/sh\napp:x:1000:1000::/etc:/bin/sh\n");
        Oci image = script(files, lines);
        expecting(image).exits(0);
        cli.run("extract", image, "--to", "oci:whole:v1").exits(0);
        expecting(script(files, lines).setting("User", "'app'")).exits(2);
        expecting(script(files, lines).env("HOME=/etc")).exits(2);
        expecting(image(files, "gosu", "root", "/app/start").env("HOME=/etc")).exits(0);
    }

    @Test
    void directoryIsAScriptOnlyForPythonAndWithAMainModule() {
        Tree files = system().file("app/other.py", "pass");
        expecting(image(files, "sh", "/app")).exits(2).says("cannot-start", "is a directory");
        expecting(image(files, "python3", "/app")).exits(2).says("cannot-start", "is a directory");
        expecting(image(files, "python3", "/app").setting("Volumes", "{'/app':{}}"))
                .exits(0);
        expecting(image(files.file("app/__main__.py", "pass"), "python3", "/app"))
                .exits(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sh", "python3"})
    void bothRemediesForAMountedScriptWork(String interpreter) {
        Oci image = image(system(), interpreter, "run").setting("WorkingDir", "'/work'");
        expecting(image).exits(2).says("cannot-start", "VOLUME", "--entry");
        cli.check(image, "--expect", "gfx1100", "--entry", "server").exits(0);
        cli.run("supports", "gfx1100", image, "--entry", "server").exits(0);
        expecting(image.setting("Volumes", "{'/work':{}}")).exits(0);
    }

    @ParameterizedTest
    @CsvSource({"tini gone -x, true", "tini -- gone -x, false", "stdbuf gone, true", "timeout -v 9 gone -x, false"})
    void launcherIsFollowedOnlyWithOptionsThatItAccepts(String command, boolean isNotFollowed) {
        expecting(script(system(), command)).exits(isNotFollowed ? 0 : 2);
    }

    @Test
    void launcherMayChangeTheUser() {
        Tree files = system().mode("usr/lib/libdemo.so.1", 0600);
        expecting(image(files, "gosu", "app", "server")).exits(2).says("the user app may not read");
    }

    @ParameterizedTest
    @CsvSource({
        "sleep infinity, 0",
        "python3, 0",
        "while true; do sleep 5; done, 0",
        "python3 -m app, 1",
        "cpu; cpu, 1",
        "cpu, 2"
    })
    void rocmAnswersOnlyForAnIdleCommand(String line, int exit) {
        Tree files = system().without("usr/lib/libdemo.so.1")
                .without("usr/bin/server")
                .file("usr/lib/librocrand.so.1", Elf.library("librocrand.so.1").bundles(Gpu.bundle("gfx1100")));
        expecting(image(files, "sh", "-c", line)).exits(exit);
    }
}
