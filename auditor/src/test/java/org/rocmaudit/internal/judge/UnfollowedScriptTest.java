package org.rocmaudit.internal.judge;

import static org.rocmaudit.internal.judge.StartupTest.program;
import static org.rocmaudit.internal.judge.StartupTest.starting;
import static org.rocmaudit.internal.judge.StartupTest.system;
import static org.rocmaudit.internal.judge.StartupTest.withLibraryInOpt;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;

/** What still counts in a start script that cannot be followed to its program. */
class UnfollowedScriptTest extends CliTest {
    private Cli.Run expecting(Oci image) {
        return cli.check(image, "--expect", "gfx1100");
    }

    private static Oci script(String text, Tree files) {
        return starting(
                "/start", files.file("start", "#!/bin/sh\n" + text + "\n").mode("start", 0755));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            0 @ ldconfig; exec server
            0 @ set -e; /sbin/ldconfig -v >/dev/null && exec server
            0 @ ldconfig 2>/dev/null || true; cpu; exec server
            1 @ cpu; exec server
            1 @ ldconfig -p; exec server
            1 @ server; ldconfig
            1 @ if cpu; then ldconfig; fi; exec server
            1 @ cpu; exec server # cd /opt; ldconfig
            """)
    void aScriptRenewsTheCacheOnlyIfLdconfigIsTheFirstProgramThatItRuns(int exit, String text) {
        Tree files = withLibraryInOpt().file("etc/ld.so.conf", "/opt/lib\n");
        expecting(script(text, files.file("sbin/ldconfig", program()))).exits(exit);
        expecting(script(text, files).setting("User", "'app'")).exits(1).says("until ldconfig has run");
    }

    @Test
    void aScriptCannotRunAnLdconfigThatIsAbsent() {
        expecting(script("ldconfig; exec server", withLibraryInOpt().file("etc/ld.so.conf", "/opt/lib\n")))
                .exits(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '^', textBlock = """
            1 @ cpu; export OVERRIDE=10.3.0; exec server
            1 @ cpu; OVERRIDE=10.3.0 exec server
            1 @ cpu; exec env OVERRIDE=10.3.0 server
            1 @ [ $# -eq 0 ] && export OVERRIDE=10.3.0; exec server
            1 @ : "${OVERRIDE:=10.3.0}"; export OVERRIDE; exec server
            1 @ . /settings; exec server
            1 @ cpu; exec /second
            1 @ export OVERRIDE=10.3.0; if cpu; then unset OVERRIDE; fi; exec server
            1 @ if cpu; then export HIP_VISIBLE_DEVICES=-1; fi; exec server
            1 @ cpu; exec sh -c "OVERRIDE=10.3.0 server"
            1 @ cpu; echo "GPU #0"; export OVERRIDE=10.3.0; exec server
            1 @ cpu; echo "export OVERRIDE=10.3.0" > /env.sh; . /env.sh; exec server
            1 @ cpu; read OVERRIDE < /gfx; exec server
            1 @ export OVERRIDE=11.0.0; exec env -u OVERRIDE server
            1 @ export OVERRIDE=11.0.0; . /unread; exec server
            1 @ for each in /activate /settings; do . $each; done; exec server
            1 @ cpu; export CUDA_VISIBLE_DEVICES=""; exec server
            1 @ export HIP_VISIBLE_DEVICES=-1; if true; then export HIP_VISIBLE_DEVICES=0; fi; exec server
            1 @ . /unread; exec server
            1 @ set -a; . /.env; exec server
            0 @ . /etc/os-release; exec server
            0 @ cpu; exec server # export OVERRIDE=10.3.0
            0 @ cpu; cat <<END~OVERRIDE=10.3.0 /start~END~exec server
            0 @ cpu; export HIP_VISIBLE_DEVICES=$(seq -s, 0 $((N-1))); exec server
            0 @ CUDA_VISIBLE_DEVICES= cpu; exec server
            0 @ export OVERRIDE=11.0.0; cpu; export OVERRIDE=${OVERRIDE:-10.3.0}; exec server
            2 @ export OVERRIDE=10.3.0; . /activate; exec server
            2 @ export OVERRIDE=10.3.0; cpu; echo "using $OVERRIDE"; exec server
            0 @ export OVERRIDE=11.0.0; . /activate; exec server
            0 @ cpu; unset OVERRIDE; exec server
            0 @ cpu; echo "No GPU? Try this; export OVERRIDE=10.3.0"; exec server
            0 @ cpu; export HIP_VISIBLE_DEVICES=$RANK HSA_XNACK=1; exec server
            """)
    void aVariableThatChoosesTheGpuCountsWhereverAScriptSetsIt(int exit, String text) {
        String setting = "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n";
        Tree files = system().file("activate", "export VIRTUAL_ENV=/venv\n")
                .file("unread", "NAME=value\n")
                .file(".env", "HSA_OVERRIDE_GFX_VERSION=10.3.0\n")
                .file("etc/os-release", "ID=debian\n")
                .file("settings", "#!/bin/sh\n" + setting)
                .file("second", "#!/bin/sh\n" + setting + "exec server\n")
                .mode("second", 0755);
        expecting(script(text.replace("OVERRIDE", "HSA_OVERRIDE_GFX_VERSION").replace('~', '\n'), files))
                .exits(exit);
    }

    @Test
    void aScriptThatIsNotFollowedIsNotSuspectedWithoutCause() {
        expecting(starting("sh','/plain.sh", system().file("plain.sh", "exec server\n")))
                .exits(0);
        String choosesGpus =
                "export HIP_VISIBLE_DEVICES=0; if cpu; then export HIP_VISIBLE_DEVICES=0,1; fi; exec server";
        expecting(script(choosesGpus, system()).env("HIP_VISIBLE_DEVICES=-1")).exits(0);
    }

    @Test
    void anOverrideMayAlsoLieInTheCommandOrInAScriptThatIsTooLongToRead() {
        for (Oci image : List.of(
                script("cpu; exec \"$@\"", system())
                        .setting("Cmd", "['env','HSA_OVERRIDE_GFX_VERSION=10.3.0','server']"),
                script(
                                "cpu; exec \"$@\"",
                                system().file("usr/bin/run", "#!/bin/sh\nHSA_OVERRIDE_GFX_VERSION=10.3.0 server\n"))
                        .setting("Cmd", "['run']"),
                script("cpu; exec /long", system().file("long", "#!/bin/sh\n" + "cpu\n".repeat(20_000))),
                starting("sh','-c','HSA_OVERRIDE_GFX_VERSION=10.3.0 server | cpu", system()),
                script("cpu\n".repeat(20_000) + "exec server", system()))) {
            expecting(image).exits(1).says("may set HSA_OVERRIDE_GFX_VERSION");
        }
    }
}
