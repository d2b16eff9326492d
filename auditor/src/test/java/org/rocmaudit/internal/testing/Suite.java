package org.rocmaudit.internal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.facts.PosixPath;

/** A small unsigned suite in a directory, laid out as Debian's is. */
public final class Suite {
    private final Map<String, Deb> packages = new LinkedHashMap<>();
    private final StringBuilder sources = new StringBuilder();
    private String date = "Fri, 30 Oct 2026 08:00:00 UTC";

    /** A library with kernels, a wrapper, a test program, a backend that is only suggested, and a false promise. */
    public static Suite ofRocm() {
        return new Suite()
                .with(new Deb("libamdhip64-6"))
                .with(library(
                                "librocblas4",
                                "rocblas",
                                "libamdhip64-6",
                                Elf.library("librocblas.so.4").bundles(Gpu.bundle("gfx1030", "gfx1100")))
                        .declares("gfx1030 gfx1100"))
                .with(new Deb("librocblas-dev").field("Source", "rocblas").field("Depends", "librocblas4"))
                .with(library(
                        "libhipblas2",
                        "hipblas",
                        "librocblas4",
                        Elf.library("libhipblas.so.2").needs("librocblas.so.4")))
                .with(library(
                        "libhipblas2-tests",
                        "hipblas",
                        "libhipblas2",
                        Elf.program().needs("libhipblas.so.2")))
                .with(library(
                                "broken-tests",
                                "broken",
                                "librocblas4, gone",
                                Elf.program().bundles(Gpu.bundle("gfx1030", "gfx1100")))
                        .declares("gfx1030 gfx1100"))
                .with(new Deb("chat").field("Depends", "libml0"))
                .with(new Deb("libml0")
                        .field("Source", "ml")
                        .field("Multi-Arch", "same")
                        .field("Suggests", "libml0-hip"))
                .with(library(
                                "libml0-hip",
                                "ml",
                                "libml0, librocblas4",
                                Elf.hip("gfx1030", "gfx1100", "gfx1103").needs("librocblas.so.4"))
                        .declares("gfx1030 gfx1100 gfx1103"))
                .with(new Deb("liar").declares("gfx1100").field("Maintainer", "<script>alert(1)</script>"))
                .with(new Deb("libsmi-dev")
                        .field("Maintainer", "Debian ROCm Team <team@example.org>")
                        .link(Deb.LIB + "libsmi.so", "libsmi.so.1"))
                .source(
                        "rocblas",
                        "Build-Depends: pkg-rocm-tools (>= 1~) <!nohip>\nUploaders: \"Doe, J\" <j@example.org>,\n K <k@example.org>")
                .source(
                        "ml",
                        "Build-Depends: pkg-rocm-tools, librocblas-dev (>= 1) [amd64] <!nohip>, libhipblas2 [arm64]")
                .source("broken", "Build-Depends: librocblas-dev");
    }

    private static Deb library(String name, String source, String depends, Elf elf) {
        String file = Map.of("librocblas4", "librocblas.so.4", "libhipblas2", "libhipblas.so.2")
                .getOrDefault(name, name);
        return new Deb(name).field("Source", source).field("Depends", depends).file(Deb.LIB + file, elf.bytes());
    }

    public Suite with(Deb deb) {
        packages.put(deb.name(), deb);
        return this;
    }

    public Suite source(String name, String fields) {
        sources.append("Package: " + name + "\nVersion: 1.0-1\n" + fields + "\n\n");
        return this;
    }

    public Suite dated(String newDate) {
        date = newDate;
        return this;
    }

    /** Its indexes are there only under their hashes, as on a mirror in the middle of an update. */
    public Map<String, byte[]> files() {
        Map<String, byte[]> files = new LinkedHashMap<>();
        StringBuilder index = new StringBuilder();
        packages.forEach((name, deb) -> {
            byte[] bytes = deb.bytes();
            files.put("pool/" + name + ".deb", bytes);
            index.append(deb.control() + "Filename: pool/" + name + ".deb\nSize: " + bytes.length + "\nSHA256: "
                    + Oci.sha256(bytes) + "\n\n");
        });
        StringBuilder release = new StringBuilder(
                "Suite: unstable\nDate: " + date + "\nAcquire-By-Hash: yes\nComponents: updates/main\nSHA256:\n");
        Map.of(
                        "main/binary-amd64/Packages",
                        index,
                        "main/source/Sources",
                        sources,
                        "main/Contents-amd64",
                        "usr/lib/private/libgone.so.1   libs/libgone1,libs/other\nusr/share/a b.so  misc/x\n")
                .forEach((name, text) -> {
                    byte[] bytes = text.toString().getBytes(UTF_8);
                    release.append(" " + Oci.sha256(bytes) + " " + bytes.length + " " + name + "\n");
                    files.put("dists/sid/" + PosixPath.parent(name) + "/by-hash/SHA256/" + Oci.sha256(bytes), bytes);
                });
        files.put("dists/sid/Release", release.toString().getBytes(UTF_8));
        return files;
    }

    private String write(Cli cli) {
        Tree tree = new Tree();
        files().forEach(tree::file);
        return cli.word(tree);
    }

    public Cli.Run archive(Cli cli, Object... options) {
        return cli.run("archive", write(cli), "--suite", "sid", "--allow-unsigned", List.of(options));
    }

    /** The options with which apt:NAME is looked up here. */
    public List<String> asMirror(Cli cli) {
        return List.of("--mirror", write(cli), "--suite", "sid", "--allow-unsigned");
    }
}
