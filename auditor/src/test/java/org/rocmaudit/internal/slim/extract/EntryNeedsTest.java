package org.rocmaudit.internal.slim.extract;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.testing.CliTest;

/** With --entry, a result keeps what no dynamic tag shows. */
class EntryNeedsTest extends CliTest {
    private static final String LIB = "usr/lib/x86_64-linux-gnu/";
    private int results;

    private static Tree system(Elf app) {
        Tree files = new Tree().file("usr/bin/app", app).link("bin", "usr/bin");
        for (String name : List.of("sh", "bash", "curl", "grep", "timeout", "unused")) {
            files.file("usr/bin/" + name, Elf.program());
        }
        return files;
    }

    private static Oci image(Tree files) {
        return new Oci().layer("COPY", files);
    }

    /** The names of the files in the new image. */
    private List<String> kept(Oci image) throws Exception {
        String out = "out" + ++results;
        cli.run("extract", image, "--entry", "app", "--to", "oci:" + out + ":v").exits(0);
        cli.run("extract", "oci:" + out + ":v", "--to", out + ".d").exits(0);
        try (Stream<Path> files = Files.walk(cli.path(out + ".d"))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private static void assertKept(List<String> names, String wanted, String unwanted) {
        assertTrue(names.containsAll(Words.split(wanted)), names::toString);
        assertTrue(Collections.disjoint(names, Words.split(unwanted)), names::toString);
    }

    private static Oci checkedBy(String test) {
        Tree files = system(Elf.program())
                .file("health", "#!/bin/sh\n# unused\nif ! out=$(curl -s localhost); then exit 1; fi\n")
                .mode("health", 0755);
        return image(files).setting("Healthcheck", "{'Test':" + test + ",'Interval':5}");
    }

    @Test
    void healthCheckIsFollowedInBothForms() throws Exception {
        assertKept(kept(checkedBy("['CMD','curl','-f','http://localhost/']")), "curl", "sh unused");
        assertKept(kept(checkedBy("['CMD','/health']")), "health sh curl", "unused");
        String shellForm = "['CMD-SHELL','timeout 3 curl -f localhost|grep ok || exit 1']";
        assertKept(kept(checkedBy(shellForm)), "sh timeout curl grep", "bash unused");
        assertKept(kept(checkedBy(shellForm).setting("Shell", "['bash','-c']")), "bash curl", "sh");
        assertKept(kept(checkedBy("['NONE']")), "app", "sh curl");
        cli.run("extract", checkedBy(shellForm), "--without", "curl", "--to", "oci:broken:v")
                .exits(2)
                .says("/usr/bin/curl", "health check", "--without curl");
    }

    @Test
    void startScriptKeepsWhatItSources() throws Exception {
        String script = """
                #!/bin/sh
                [ -f /opt/env.sh ] && . /opt/env.sh
                HERE="$(cd "$(dirname "$0")" && pwd)"
                source "$HERE/beside"
                for each in ${CONF:-/opt/conf.d}/*.sh; do . "$each"; done
                rm -f /cache/*
                exec app --config=/opt/app.conf
                """;
        Tree files = system(Elf.program())
                .file("opt/start", script + "#".repeat(20_000))
                .mode("opt/start", 0755)
                .file("opt/env.sh", ". /opt/nested.sh\n")
                .file("opt/nested.sh", ". /opt/env.sh\n");
        List.of("opt/beside", "opt/conf.d/a.sh", "opt/conf.d/README", "opt/app.conf", "cache/old", "etc/profile")
                .forEach(path -> files.file(path, ""));
        Oci image = image(files).setting("Entrypoint", "['/opt/start']");
        assertKept(kept(image), "env.sh nested.sh beside a.sh app.conf", "README old profile unused");
        cli.run("extract", image, "--entry", "app", "--to", "oci:noted:v").says("did not read /opt/beside");
        cli.run("extract", image, "--without", "nested.sh", "--to", "oci:broken:v")
                .exits(2);
        assertKept(
                kept(image(files).setting("Cmd", "['bash','-lc','. /opt/env.sh; app']")), "profile nested.sh", "start");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export LD_LIBRARY_PATH=/opt/lib",
                "if [ -d /opt ]; then export LD_LIBRARY_PATH=/opt/lib; else export LD_LIBRARY_PATH=/none; fi",
                "export LD_LIBRARY_PATH=\"$(dirname \"$0\")/lib${LD_LIBRARY_PATH:+:${LD_LIBRARY_PATH}}\""
            })
    void librariesAreFoundWhereTheStartScriptPoints(String line) throws Exception {
        Tree files = system(Elf.program())
                .file("opt/start", "#!/bin/sh\n" + line + "\nexec /opt/server\n")
                .mode("opt/start", 0755)
                .file("opt/server", Elf.program().needs("libown.so"))
                .file("opt/lib/libown.so", Elf.library("libown.so"))
                .file("opt/lib/libidle.so", Elf.library("libidle.so"));
        assertKept(kept(image(files).setting("Cmd", "['/opt/start']")), "server libown.so", "libidle.so");
    }

    @Test
    void preloadsStayThoughAScriptReplacesThem() throws Exception {
        Tree files = system(Elf.program())
                .file("start", "#!/bin/sh\nexport LD_PRELOAD=libc3.so\nexec app\n")
                .mode("start", 0755)
                .file("etc/ld.so.preload", "/" + LIB + "libb.so\n");
        List.of("liba.so", "libb.so", "libc3.so").forEach(name -> files.file(LIB + name, Elf.library(name)));
        Oci image = image(files).env("LD_PRELOAD=liba.so").setting("Cmd", "['/start']");
        assertKept(kept(image), "liba.so libb.so libc3.so ld.so.preload", "unused");
    }

    private static Oci withGlibc(String function) {
        Tree files = system(Elf.program().needs("libc.so.6", "libstdc++.so.6").calls(function))
                .file(
                        LIB + "libc.so.6",
                        Elf.library("libc.so.6").defines("pthread_cancel", "getpwnam", "iconv_open", "puts"))
                .file(
                        LIB + "libstdc++.so.6",
                        Elf.library("libstdc++.so.6").needs("libc.so.6").calls("iconv_open"))
                .file(LIB + "gconv/gconv-modules", "")
                .file("etc/nsswitch.conf", "passwd: files sss[NOTFOUND=return] # ldap\n");
        for (String name : List.of("libgcc_s.so.1", "libnss_sss.so.2", "libnss_dns.so.2", "libnss_ldap.so.2")) {
            files.file(LIB + name, Elf.library(name));
        }
        return image(files);
    }

    @Test
    void glibcKeepsTheModulesOfTheFunctionsInUse() throws Exception {
        assertKept(kept(withGlibc("puts")), "libc.so.6", "libgcc_s.so.1 libnss_dns.so.2 gconv");
        assertKept(kept(withGlibc("pthread_cancel")), "libgcc_s.so.1", "gconv");
        assertKept(kept(withGlibc("getpwnam")), "libnss_sss.so.2 libnss_dns.so.2", "libnss_ldap.so.2");
        assertKept(kept(withGlibc("iconv_open")), "gconv-modules", "libgcc_s.so.1");
        cli.run("extract", withGlibc("iconv_open"), "--entry", "app", "--without", "gconv", "--to", "small")
                .exits(0);
    }

    private static Tree opening(String library, String... others) {
        Tree files = system(Elf.program().needs(library).runpath("/opt/p/lib"))
                .file(
                        "opt/p/lib/" + library,
                        Elf.library(library)
                                .runpath("$ORIGIN")
                                .needs("libc.so.6")
                                .calls("dlopen"))
                .file(LIB + "libc.so.6", Elf.library("libc.so.6").defines("dlopen"));
        Stream.of(others).forEach(path -> files.file(path, Elf.library(PosixPath.name(path))));
        return files;
    }

    @Test
    void openClKeepsTheDriversOfEveryDirectory() throws Exception {
        Tree files = opening("libOpenCL.so.1", "opt/p/lib/liba.so", "x/libb.so", "x/libc3.so", "x/libd.so", "x/libe.so")
                .file("opt/p/etc/OpenCL/vendors/a.icd", "liba.so\n")
                .file("opt/p/etc/OpenCL/vendors/absent.icd", "libabsent.so\n")
                .file("lists/b.icd", "/x/libb.so\n");
        assertKept(kept(image(files)), "a.icd liba.so", "b.icd libb.so");
        for (String setting :
                List.of("OCL_ICD_VENDORS=/lists", "OCL_ICD_VENDORS=/lists/b.icd", "OPENCL_VENDOR_PATH=/lists")) {
            assertKept(kept(image(files).env(setting)), "b.icd libb.so", "libe.so");
        }
        assertKept(kept(image(files).env("OCL_ICD_FILENAMES=/x/libc3.so:/x/libd.so")), "libc3.so libd.so", "libe.so");
    }

    @Test
    void rocmKeepsItsPlugInsAndIsNamedInTheNote() throws Exception {
        Oci runtime = image(opening("libhsa-runtime64.so.1", "opt/p/lib/libhsa_hotswap_rocjitsu.so"));
        assertKept(kept(runtime), "libhsa_hotswap_rocjitsu.so", "unused");
        cli.run("extract", runtime, "--entry", "app", "--to", "noted").says("libhsa-runtime64.so.1 may open");
        Tree dnn = opening("libhipdnn_backend.so", "opt/p/lib/hipdnn_plugins/engines/libengine.so");
        assertKept(kept(image(dnn)), "libengine.so", "unused");
        cli.run("extract", image(opening("libcrypto.so.3")), "--entry", "app", "--to", "crypto")
                .says("libcrypto.so.3 may open");
        cli.run("extract", image(opening("libggml.so.0")), "--entry", "app", "--to", "ggml")
                .exits(0)
                .omits("may open");
    }

    @Test
    void clangKeepsItsPackager() {
        Tree files = new Tree().file("bin/clang-23", Elf.program()).file("bin/llvm-offload-binary", Elf.program());
        cli.run("closure", "--list", files, "clang-23").says("llvm-offload-binary");
    }

    @Test
    void scannersCanTellTheSystem() throws Exception {
        Tree files = system(Elf.program());
        List.of("debian_version", "lsb-release", "redhat-release", "motd")
                .forEach(name -> files.file("etc/" + name, "1\n"));
        assertKept(kept(image(files)), "debian_version lsb-release redhat-release", "motd");
    }
}
