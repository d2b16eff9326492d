package org.rocmaudit.internal.slim.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;

/** The records of dpkg, conda and pip are true of a result, and differ from the input's no more than they must. */
class RecordsTest extends CliTest {
    private static final byte[] BUNDLE = Gpu.bundle("gfx90a", "gfx1100");

    private void thin(Object input, String... more) {
        cli.run("extract", input, "--target", "gfx1100", "--thin", "--without", "gone*", "--to", "out", List.of(more))
                .exits(0);
    }

    private byte[] bytes(String path) throws IOException {
        return Files.readAllBytes(cli.path("out/" + path));
    }

    private String text(String path) throws IOException {
        return new String(bytes(path), UTF_8);
    }

    @Test
    void installedSizeShrinksByWhatWent() throws IOException {
        String status =
                "Package: k\nInstalled-Size: %d\nArchitecture: amd64\n\nPackage: k\nInstalled-Size:  7\nArchitecture: i386\n"
                        + Deb.FIELD + ":  gfx1100\n";
        thin(new Tree()
                .file("usr/k.co", BUNDLE)
                .file("usr/gone", new byte[2049])
                .hardLink("usr/gone-too", "usr/gone")
                .file("usr/stays", "x")
                .file("var/lib/dpkg/status", status.formatted(100))
                .file(
                        "var/lib/dpkg/info/k:amd64.list",
                        "/.\n/usr\n/usr/k.co\n/usr/gone\n/usr/gone-too\n/usr/never-there\n")
                .file("var/lib/dpkg/info/k:i386.list", "/usr/stays"));
        int thinned = (BUNDLE.length + 1023) / 1024 - (bytes("usr/k.co").length + 1023) / 1024;
        assertEquals(status.formatted(100 - 3 - thinned), text("var/lib/dpkg/status"));
        assertEquals("/.\n/usr\n/usr/k.co\n/usr/never-there\n", text("var/lib/dpkg/info/k:amd64.list"));
        assertEquals("/usr/stays", text("var/lib/dpkg/info/k:i386.list"));
    }

    private static String item(String path, String packaged, byte[] content) {
        return "{\"_path\": \"%s\", \"sha256\":\"%s\", \"sha256_in_prefix\": \"%s\", \"size_in_bytes\": %d }"
                .formatted(
                        path, packaged == null ? Oci.sha256(content) : packaged, Oci.sha256(content), content.length);
    }

    @Test
    void condaRecordFollowsTheFilesAndTheRecordOfPip() throws IOException {
        String json =
                "{\r\n \"name\": \"\u00e9\", \"files\": [%s],\r\n \"paths_data\": {\"paths\": [\r\n  %s\r\n ]}, \"size\": 1.50}";
        String pip = "site/p-1.dist-info/RECORD";
        String rows = WheelTest.row("../k.co", BUNDLE) + "\r\n\"gone,3\",,\r\np-1.dist-info/RECORD.jws,,\r\n";
        String items = String.join(
                ",\r\n  ",
                item("gone", null, BUNDLE),
                item("k.co", null, BUNDLE),
                item("patched.co", "ab", BUNDLE),
                item(pip, null, rows.getBytes(UTF_8)),
                item(pip + ".jws", null, BUNDLE));
        String other = "{ \"files\" : [ \"never-there\" ] }";
        thin(new Tree()
                .with(
                        "env/",
                        new Tree()
                                .file("k.co", BUNDLE)
                                .file("patched.co", BUNDLE)
                                .file("gone", "")
                                .file("gone2", "")
                                .file("site/gone,3", "")
                                .file(pip, rows)
                                .file(pip + ".jws", "broken")
                                .file("site/q-1.dist-info/RECORD", "q.py,,")
                                .file("site/q-1.dist-info/RECORD.jws", "holds")
                                .file("conda-meta/other-1-0.json", other)
                                .file(
                                        "conda-meta/k-1-0.json",
                                        json.formatted("\"gone\", \"k.co\", \"gone2\"", items))));
        byte[] thinned = bytes("env/k.co");
        assertEquals(WheelTest.row("../k.co", thinned) + "\r\n", text("env/" + pip));
        String left = String.join(
                ",\r\n  ",
                item("k.co", null, thinned),
                item("patched.co", "ab", thinned),
                item(pip, null, bytes("env/" + pip)));
        assertEquals(json.formatted("\"k.co\"", left), text("env/conda-meta/k-1-0.json"));
        assertEquals(other, text("env/conda-meta/other-1-0.json"));
        assertEquals("holds", text("env/site/q-1.dist-info/RECORD.jws"));
        assertFalse(Files.exists(cli.path("out/env/" + pip + ".jws")));
    }

    @Test
    void unpackedCondaPackageListsWhatItHas() throws IOException {
        thin(new Tree()
                .file("k.co", BUNDLE)
                .file("gone", "")
                .file("info/index.json", "{}")
                .file("info/files", "gone\nk.co\n")
                .file("doc/gone", "")
                .file("doc/info/files", "gone\n")
                .file(
                        "info/paths.json",
                        "{\"paths\": [" + item("k.co", null, BUNDLE) + ", " + item("gone", null, BUNDLE) + "]}"));
        assertEquals("k.co\n", text("info/files"));
        assertEquals("gone\n", text("doc/info/files"));
        assertEquals("{\"paths\": [" + item("k.co", null, bytes("k.co")) + "]}", text("info/paths.json"));
    }

    @Test
    void signatureInAKeptLayerIsDeleted() {
        Oci image = new Oci()
                .layer(
                        "records",
                        new Tree().file("p-1.dist-info/RECORD", "k.co,,\n").file("p-1.dist-info/RECORD.jws", "x"))
                .layer("code", new Tree().file("k.co", BUNDLE));
        cli.run("extract", image, "--target", "gfx1100", "--thin", "--keep-layers", "--to", "oci:slim:v")
                .exits(0)
                .says("dropped the signature /p-1.dist-info/RECORD.jws");
        cli.run("extract", "oci:slim:v", "--to", "out").exits(0);
        assertFalse(Files.exists(cli.path("out/p-1.dist-info/RECORD.jws")));
    }
}
