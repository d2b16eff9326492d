package org.rocmaudit.internal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/** A small unsigned suite in a directory, laid out as Debian's is. */
public final class Suite {
    private final Map<String, Deb> packages = new LinkedHashMap<>();
    private final StringBuilder sources = new StringBuilder();
    private final Map<String, List<Deb>> ports = new LinkedHashMap<>();
    private final Map<String, Suite> siblings = new LinkedHashMap<>();
    private String name = "unstable";
    private final Map<String, byte[]> portFiles = new TreeMap<>();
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
        return source(name, "1.0-1", fields);
    }

    public Suite source(String source, String version, String fields) {
        sources.append("Package: " + source + "\nVersion: " + version + "\n" + fields + "\n\n");
        return this;
    }

    /** Only its index is there. An architecture without packages is named in Release, and not carried. */
    public Suite on(String architecture, Deb... debs) {
        ports.put(
                architecture,
                Stream.of(debs)
                        .map(deb -> deb.field("Architecture", architecture))
                        .toList());
        return this;
    }

    /** Like {@link #on}, but the packages are there too. */
    public Suite carrying(String architecture, Deb... debs) {
        for (Deb deb : debs) {
            byte[] bytes = deb.field("Architecture", architecture).bytes();
            String path = "pool/" + architecture + "/" + deb.name() + ".deb";
            portFiles.put(path, bytes);
            deb.field("Filename", path)
                    .field("Size", String.valueOf(bytes.length))
                    .field("SHA256", Oci.sha256(bytes));
        }
        return on(architecture, debs);
    }

    /** Another suite of the same mirror. */
    public Suite beside(String directory, Suite other) {
        siblings.put(directory, other.named(directory));
        return this;
    }

    public Suite named(String releaseName) {
        name = releaseName;
        return this;
    }

    public Suite dated(String newDate) {
        date = newDate;
        return this;
    }

    /** Its indexes are there only under their hashes, as on a mirror in the middle of an update. */
    public Map<String, byte[]> files() {
        Map<String, byte[]> files = new LinkedHashMap<>(portFiles);
        addTo(files, "sid", "pool/");
        siblings.forEach((directory, other) -> other.addTo(files, directory, "pool/" + directory + "/"));
        return files;
    }

    private void addTo(Map<String, byte[]> files, String directory, String pool) {
        StringBuilder index = new StringBuilder();
        for (Deb deb : packages.values()) {
            byte[] bytes = deb.bytes();
            files.put(pool + deb.name() + ".deb", bytes);
            index.append(deb.control() + "Filename: " + pool + deb.name() + ".deb\nSize: " + bytes.length + "\nSHA256: "
                    + Oci.sha256(bytes) + "\n\n");
        }
        Map<String, CharSequence> indexes = new TreeMap<>(Map.of(
                "main/binary-amd64/Packages",
                index,
                "main/source/Sources",
                sources,
                "main/Contents-amd64",
                "usr/lib/private/libgone.so.1   libs/libgone1,libs/other\nusr/share/a b.so  misc/x\n"));
        ports.forEach((architecture, debs) -> debs.forEach(deb -> indexes.merge(
                "main/binary-" + architecture + "/Packages",
                deb.control() + "\n",
                (some, more) -> some.toString() + more)));
        StringBuilder release = new StringBuilder("Suite: " + name + "\nDate: " + date
                + "\nAcquire-By-Hash: yes\nComponents: updates/main\nArchitectures: amd64 "
                + Words.spaced(ports.keySet()) + "\nSHA256:\n");
        indexes.forEach((path, text) -> {
            byte[] bytes = text.toString().getBytes(UTF_8);
            release.append(" " + Oci.sha256(bytes) + " " + bytes.length + " " + path + "\n");
            files.put(
                    "dists/" + directory + "/" + PosixPath.parent(path) + "/by-hash/SHA256/" + Oci.sha256(bytes),
                    bytes);
        });
        files.put("dists/" + directory + "/Release", release.toString().getBytes(UTF_8));
    }

    public String write(Cli cli) {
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
