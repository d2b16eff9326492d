package org.rocmaudit.internal.input.place;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** An input's place on disk, and the variables and options that say where its libraries are. */
class SurroundingsTest extends CliTest {
    private static final Elf HELPER = Elf.library("libhelper.so.1");
    private static final Elf USER = Elf.hip("gfx1100").needs("libhelper.so.1");

    private static Tree withHiddenHelper() {
        return new Tree().file("lib/libdemo.so.1", USER).file("private/libhelper.so.1", HELPER);
    }

    @Test
    void seedWheelsAreNoSubjects() {
        byte[] wheel = new Tree().file("pip/__init__.py", "").zip();
        Tree files = new Tree()
                .file("lib/python3.12/ensurepip/_bundled/pip-25.0-py3-none-any.whl", wheel)
                .file("lib/virtualenv/seed/wheels/embed/setuptools-80.0-py3-none-any.whl", wheel);
        assertEquals(
                1, cli.check(files).exits(0).omits(".whl").report().subjects().size());
        cli.check(new Oci().layer("COPY", files)).exits(0).omits(".whl");
        cli.check(files.file("lib/python3.12/ensurepip/_bundled/other-1-py3-none-any.whl", wheel))
                .says("other-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pyvenv.cfg", "conda-meta/history"})
    void environmentsOwnPrefixLeadsToItself(String mark) {
        Path prefix = cli.path("build/env");
        Tree files = new Tree()
                .file(
                        "lib/libdemo.so.1",
                        Elf.hip("gfx1100").needs("libhelper.so.1").runpath(prefix + "/private"))
                .file("real/libhelper.so.1", HELPER)
                .link("private/libhelper.so.1", prefix + "/real/libhelper.so.1");
        files.writeTo(prefix);
        cli.check("build/env").exits(2).says("rpath-unsafe");
        cli.write("build/env/" + mark, "");
        assertEquals(List.of(), cli.check("build/env").exits(0).rules());
        assertEquals(List.of(), cli.check("build").exits(0).rules());
        cli.check("build/env", "--at", "/opt/env").exits(2);
        cli.run("extract", "build/env", "--entry", "libdemo.so.1", "--to", "copy")
                .exits(2)
                .says("libhelper.so.1");
        cli.write(
                "build/env/lib/libother.so",
                Elf.library("libother.so")
                        .runpath(prefix + "/absent:" + prefix.getParent())
                        .bytes());
        assertEquals(
                List.of(prefix.getParent().toString()),
                cli.check("build/env").findings().stream()
                        .filter(each -> each.startsWith("rpath-unsafe /lib/libother.so"))
                        .map(each -> each.substring(each.lastIndexOf(' ') + 1))
                        .toList());
    }

    @Test
    void givenVariablesCount() {
        String tree = cli.word(withHiddenHelper());
        cli.run("supports", "gfx1100", tree).exits(2);
        for (String variable : List.of(
                "LD_LIBRARY_PATH=/private",
                "LD_LIBRARY_PATH=/absent:" + cli.path(tree + "/private"),
                "LD_PRELOAD=/private/libhelper.so.1")) {
            cli.run("supports", "gfx1100", tree, "--env", variable).exits(0).omits("ignored");
        }
    }

    @Test
    void ownVariablesCountOnlyForThisMachineAndOutsideImages() {
        cli.write("kfd/nodes/1/properties", "gfx_target_version 110000\n");
        List<String> local =
                List.of("supports", "local", "--topology", "kfd", "--system-lib", "libamdhip64* libc.so.6");
        Oci image = new Oci().layer("COPY", withHiddenHelper());
        cli.env("LD_LIBRARY_PATH", "/private");
        cli.run(local, withHiddenHelper()).exits(0);
        cli.run(local, withHiddenHelper(), "--env", "LD_LIBRARY_PATH=").exits(2);
        cli.run("supports", "gfx1100", withHiddenHelper()).exits(2);
        cli.run(local, image).says("libhelper.so.1");
        cli.run(local, image.env("LD_LIBRARY_PATH=/private")).omits("libhelper.so.1");
        cli.run(local, image, "--env", "LD_LIBRARY_PATH=/lib").says("libhelper.so.1");
        String tree = cli.word(withHiddenHelper());
        cli.env("LD_LIBRARY_PATH", "private").run(local, tree).exits(2);
        cli.env("LD_LIBRARY_PATH", "./" + tree + "/private").run(local, tree).exits(0);
    }

    @Test
    void libraryPathHasToLeadSomewhere() {
        Tree files = withHiddenHelper();
        cli.check(files, "--library-path", "/absent").exits(1).says("names no directory", "/absent");
        cli.check(files, "--library-path", "/absent:/private").exits(0).says("--library-path /absent matches nothing");
        cli.check(files, Deb.clean(), "--library-path", "/private").exits(0).omits("matches nothing");
        cli.check(files, "--library-path", "/private", "--without", "/private").exits(2);
    }

    @Test
    void answersNameWhatWasExcluded() {
        Tree files = new Tree().file("lib/libdemo.so.1", Elf.hip("gfx1100")).file("lib/libold.so", Elf.hip("gfx900"));
        List<Object> arguments = List.of(cli.word(files), "--exclude", "libold*");
        cli.run("supports", "gfx1100", arguments).exits(0).says("left out by --exclude: /lib/libold.so");
        cli.run("supports", "gfx1100", arguments, "--format", "json").says("\"excluded\"", "/lib/libold.so");
        cli.run("check", arguments, "--entry", "libdemo.so.1").says("/lib/libold.so (left out by --exclude)");
    }
}
