package org.rocmaudit.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.LdSoCache;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.Suite;

/** For each rule, an input that it reports and one that differs from that as little as possible. */
final class RuleCases {
    private static final String LIB = Deb.LIB;

    private RuleCases() {}

    /** {@code findings} is everything that the hit gets, the rule's own finding first. */
    record Case(String rule, List<String> findings, List<?> hit, List<?> nearMiss) {
        @Override
        public String toString() {
            return rule;
        }
    }

    /** As the first argument: what lies in the directory where the command runs. */
    record WorkingDirectory(Tree files) {}

    static Case of(String findings, Object hit, Object nearMiss) {
        return new Case(
                findings.substring(0, findings.indexOf(' ')),
                findings.lines().toList(),
                arguments(hit),
                arguments(nearMiss));
    }

    private static List<?> arguments(Object input) {
        return input instanceof List<?> list ? list : List.of(input);
    }

    static List<Case> all() {
        return Stream.of(
                        targets(),
                        FieldCases.all(),
                        code(),
                        closures(),
                        LoadingCases.all(),
                        systems(),
                        runtimes(),
                        KernelCases.all())
                .flatMap(List::stream)
                .toList();
    }

    private static Deb built(String declared, String... targets) {
        return Deb.clean().declares(declared).library(Elf.hip(targets));
    }

    private static Deb twoBundles(byte[] second) {
        return Deb.clean().library(Elf.library("libdemo.so.1").bundles(Gpu.bundle("gfx90a", "gfx1100"), second));
    }

    private static Deb blas() {
        return new Deb("libblas")
                .file(
                        LIB + "librocblas.so.4",
                        Elf.library("librocblas.so.4")
                                .bundles(Gpu.bundle("gfx90a", "gfx11-generic"))
                                .bytes());
    }

    private static List<Case> targets() {
        String demo = "/" + LIB + "libdemo.so.1: ";
        return List.of(
                of(
                        "declared-target-missing declares gfx1100 but ships no code for it",
                        built("gfx90a gfx1100", "gfx90a"),
                        built("gfx90a", "gfx90a:xnack-")),
                of(
                        "declared-target-indirect declares gfx1100 gfx1101, which it covers only with the code for gfx11-generic",
                        built("gfx1100 gfx1101", "gfx11-generic"),
                        built("gfx11-generic", "gfx11-generic")),
                of(
                        "built-target-undeclared ships code for gfx1100, which its control file does not declare",
                        Deb.clean().declares("gfx90a"),
                        Deb.clean().file(LIB + "libblit.so", Samples.of("embedded.so"))),
                of(
                        "target-incomplete " + demo + "1 of 2 bundles with kernels cannot run on gfx1100 (bundle #2)",
                        twoBundles(Gpu.bundle("gfx90a")),
                        twoBundles(Gpu.bundle(Map.of(Gpu.ID + "gfx90a", Gpu.code("gfx90a", 0))))),
                of(
                        "file-lacks-target /usr/lib/libx.so: has no code for gfx1100, which other files have",
                        Deb.clean().file("usr/lib/libx.so", Elf.hip("gfx90a").bytes()),
                        Deb.clean()
                                .file(
                                        "usr/lib/libx_gfx90a.so",
                                        Elf.hip("gfx90a").bytes())
                                .file(
                                        "usr/lib/libx_gfx1100.so",
                                        Elf.hip("gfx1100").bytes())),
                of(
                        "expected-target-unproved " + demo
                                + "nothing shows that it runs on gfx90a; supply librocblas.so.4 with --with",
                        List.of(hostOnly(plain().needs("librocblas.so.4")).declares(null), "--expect", "gfx90a"),
                        List.of(
                                hostOnly(plain().needs("librocblas.so.4")).declares(null),
                                "--expect",
                                "gfx90a",
                                "--with",
                                blas())),
                of(
                        "unknown-target the target table lacks gfx1399; compared by name only",
                        new Deb("new")
                                .declares("gfx1399")
                                .file("usr/lib/new.hsaco", Gpu.object(6, 0xf1, Gpu.metadata(1, "gfx1399"))),
                        built("gfx1310", "gfx1310")),
                of(
                        "generic-version-mismatch declares gfx11-generic-v0 but ships gfx11-generic-v1",
                        built("gfx11-generic-v0", "gfx11-generic"),
                        built("gfx11-generic-v1", "gfx11-generic")),
                of(
                        "feature-one-sided " + demo + "gfx90a has only xnack+ code, so the default mode has none",
                        built("gfx90a", "gfx90a:xnack+"),
                        built("gfx90a", "gfx90a:xnack+", "gfx90a:xnack-")),
                of(
                        "expected-target-missing " + demo + "cannot run on gfx1101 gfx1102",
                        List.of(Deb.clean(), "--expect", "gfx110X-dgpu"),
                        List.of(built("gfx11-generic", "gfx11-generic"), "--expect", "gfx110X-dgpu")),
                of(
                        "dependency-lacks-target " + demo + "loads librocblas.so.4, which cannot run on gfx942",
                        List.of(
                                Deb.clean()
                                        .declares("gfx942")
                                        .library(Elf.hip("gfx942").needs("librocblas.so.4")),
                                "--with",
                                blas()),
                        List.of(
                                Deb.clean().library(Elf.hip("gfx90a", "gfx1100").needs("librocblas.so.4")),
                                "--with",
                                blas())));
    }

    static Deb hostOnly(Elf library) {
        return Deb.clean().library(library);
    }

    static Elf plain() {
        return Elf.library("libdemo.so.1");
    }

    private static Tree tensile(String... indexes) {
        Tree tree = new Tree()
                .file("lib/librocblas.so.4", Elf.library("librocblas.so.4").bundles(Gpu.bundle("gfx90a", "gfx1100")));
        Stream.of("gfx90a", "gfx1100")
                .forEach(target ->
                        tree.file("lib/rocblas/library/Kernels.so-000-" + target + ".hsaco", Gpu.code(target)));
        Stream.of(indexes)
                .forEach(index -> tree.file(
                        "lib/rocblas/library/" + index,
                        index.endsWith(".zlib") ? Packer.ZLIB.pack(Gpu.tensileIndex()) : Gpu.tensileIndex()));
        return tree;
    }

    private static Tree split(String... keys) {
        return new Tree()
                .file("lib/libdemo.so.1", plain().split(2))
                .file(".kpack/demo_gfx90a.kpack", Gpu.kpack("gfx90a", true, "demo#0", "demo#1"))
                .file(".kpack/demo_gfx1100.kpack", Gpu.kpack("gfx1100", false, keys));
    }

    private static List<Case> code() {
        byte[] object = Gpu.code("gfx90a");
        Deb host = new Deb("host")
                .declares("gfx90a")
                .file("opt/rocm/lib/libdemo.so.1", plain().split(1).bytes());
        Deb device = new Deb("device").file("opt/rocm/.kpack/demo_gfx90a.kpack", Gpu.kpack("gfx90a", true, "demo#0"));
        return List.of(
                of(
                        "unreadable-file /usr/lib/x.co: code object version 9 is not known; the file is damaged, or needs a newer rocm-audit",
                        Deb.clean()
                                .declares("gfx90a gfx942 gfx1100")
                                .file("usr/lib/x.co", Out.patched(object, 8, 1, 7)),
                        Deb.clean().file("usr/lib/x.co", "CCOB is a word here".getBytes(UTF_8))),
                of(
                        "bundle-label-mismatch /x.co: an entry labelled gfx900 holds code for gfx90a",
                        new Tree().file("x.co", Gpu.bundle(Map.of(Gpu.ID + "gfx900", object))),
                        new Tree().file("x.co", Gpu.bundle(Map.of("hip-amdgcn-amd-amdhsa--gfx90a", object)))),
                of(
                        "code-object-damaged /x.co: a code object has no .symtab",
                        new Tree().file("x.co", Out.patched(object, object.length - 124, 4, 11)),
                        new Tree().file("x.co", object)),
                of(
                        "tensile-library-missing /lib/librocblas.so.4: its Tensile directory lacks kernel files for gfx1100",
                        tensile("TensileLibrary_lazy_gfx90a.dat", "TensileLibrary_Type_HH_gfx1100.dat"),
                        tensile("TensileLibrary_lazy_gfx90a-xnack-.dat", "gfx1100/TensileLibrary_lazy_gfx1100.dat.zlib")
                                .file("lib/rocblas/library/gfx1100/a.co", Gpu.code("gfx1100"))),
                of(
                        "kpack-missing /lib/libdemo.so.1: the archive for gfx1100 lacks demo#1",
                        split("demo#0"),
                        split("another#0")),
                of(
                        "kpack-external /opt/rocm/lib/libdemo.so.1: its GPU code is in /opt/rocm/.kpack/demo_*.kpack, which was not supplied",
                        host,
                        List.of(host, "--with", device)));
    }

    private static Tree app(Elf program) {
        return new Tree()
                .file("bin/app", program)
                .file("lib/liba.so", Elf.library("liba.so").definesVersion("A_1"));
    }

    private static Elf program(String runpath) {
        return Elf.program().needs("liba.so", "libc.so.6").runpath(runpath);
    }

    private static List<Case> closures() {
        String good = "$ORIGIN/../lib";
        Elf hip = Elf.library("libamdhip64.so.7").runpath("$ORIGIN").mentions("libamd_comgr.so.3");
        return List.of(
                of("library-not-found /bin/app: liba.so not found", app(program("$ORIGIN")), app(program(good))),
                of(
                        "symbol-version-missing /bin/app: needs the symbol version A_2, which /lib/liba.so lacks",
                        app(Elf.program().needsVersion("liba.so", "A_2").runpath(good)),
                        app(Elf.program().needsVersion("liba.so", "A_1").runpath(good))),
                of(
                        "dangling-symlink /lib/libb.so: leads nowhere",
                        app(program(good)).link("lib/libb.so", "libb.so.1"),
                        app(program(good)).link("share/doc/README", "gone")),
                of(
                        "wheel-symlink /libb.so: a link to libb.so.1, which pip installs as a text file",
                        new Tree()
                                .file("a.dist-info/WHEEL", "")
                                .file("libb.so.1", Elf.library("libb.so.1"))
                                .link("libb.so", "libb.so.1")
                                .zip(),
                        new Tree()
                                .file("libb.so.1", Elf.library("libb.so.1"))
                                .link("libb.so", "libb.so.1")
                                .zip()),
                of(
                        "rpath-unsafe /bin/app: RUNPATH has an empty entry, which means the working directory",
                        app(program(good + ":")),
                        app(program(good + ":/usr/lib"))),
                of(
                        "rpath-not-relocatable /opt/x/bin/app: reaches its own libraries only through /opt/x/lib; $ORIGIN/../lib would move with the tree",
                        List.of(app(program("/opt/x/lib")), "--at", "/opt/x"),
                        List.of(app(program("/opt/x/lib:" + good)), "--at", "/opt/x")),
                of(
                        "rpath-dead-entry /bin/app: RUNPATH entry $ORIGIN/none names no directory",
                        app(program(good + ":$ORIGIN/none")),
                        app(program(good + ":$ORIGIN/none")).directory("bin/none")),
                of(
                        "plugin-needs-host /plugins/p.so: finds liba.so only inside a host such as /bin/app",
                        app(program(good).calls("dlopen"))
                                .file("plugins/p.so", Elf.library("p.so").needs("liba.so")),
                        app(program(good))
                                .file(
                                        "plugins/p.so",
                                        Elf.library("p.so").needs("liba.so").runpath(good))),
                of(
                        "dlopen-library-missing /lib/libamdhip64.so.7: opens libamd_comgr.so.3 at run time, which is not found",
                        new Tree().file("lib/libamdhip64.so.7", hip),
                        new Tree()
                                .file("lib/libamdhip64.so.7", hip)
                                .file("lib/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"))),
                of(
                        "duplicate-soname /bin/app: loads /bin/liba.so and can also reach /lib/liba.so, which has the same SONAME",
                        app(program("$ORIGIN:" + good)).file("bin/liba.so", Elf.library("liba.so")),
                        app(program("$ORIGIN:" + good)).hardLink("bin/liba.so", "lib/liba.so")));
    }

    private static Tree configured() {
        return new Tree()
                .file("etc/os-release", "ID=test")
                .file("etc/ld.so.conf", "include ld.so.conf.d/*.conf\r\n")
                .file("etc/ld.so.conf.d/x.conf", "/opt/x/ # ours")
                .file("usr/bin/app", Elf.program().needs("liba.so"))
                .file("opt/x/liba.so", Elf.library("liba.so"));
    }

    private static List<Case> systems() {
        byte[] cache = LdSoCache.of("/opt/x/liba.so");
        Tree files = new Tree().file("opt/libdemo.so.1", Elf.hip("gfx90a"));
        return List.of(
                of(
                        "binary-not-checked /app: is built for musl libc, and only binaries for glibc can be checked",
                        new Tree().file("app", Elf.program().needs("libc.musl-x86_64.so.1")),
                        new Tree().file("app", Elf.program().needs("libc.so.6"))),
                of(
                        "stale-ld-cache /opt/x/liba.so: is needed and reachable through ld.so.conf, but is not in ld.so.cache",
                        configured(),
                        configured().file("etc/ld.so.cache", cache)),
                of(
                        "gfx-override-unserved /opt/libdemo.so.1: HSA_OVERRIDE_GFX_VERSION=10.3.0 makes ROCm treat every GPU as gfx1030, on which this file cannot run",
                        new Oci().layer("COPY", files).env("HSA_OVERRIDE_GFX_VERSION=10.3.0"),
                        new Oci().layer("COPY", files).env("HSA_OVERRIDE_GFX_VERSION=9.0.10")),
                of("dependency-uninstallable nothing in the archive satisfies liba (>= 2)", pool("1.9"), pool("2.0")),
                of(
                        "no-longer-built its source no longer builds it",
                        suiteWhoseSourceBuilds("demo-doc"),
                        suiteWhoseSourceBuilds("demo-doc, libdemo1")));
    }

    private static List<Case> runtimes() {
        Function<String, Tree> besideHip = version -> new Tree()
                .file(
                        "lib/libdemo.so.1",
                        Elf.hip("gfx90a").needs("libamdhip64.so.6").runpath("$ORIGIN"))
                .file(
                        "lib/libamdhip64.so." + version,
                        Elf.library("libamdhip64.so.6").runpath("$ORIGIN"))
                .link("lib/libamdhip64.so.6", "libamdhip64.so." + version)
                .file("lib/libamd_comgr.so.3", Elf.library("libamd_comgr.so.3"));
        Tree code = new Tree().file("opt/libdemo.so.1", Elf.hip("gfx1030"));
        Supplier<Tree> aotriton = () -> new Tree()
                .file("libaotriton_v2.so.0", Elf.library("libaotriton_v2.so.0").mentions("aotriton.images"));
        String variant = ".kpack/demo_gfx90a:xnack-.kpack";
        return List.of(
                of(
                        "runtime-cannot-load /lib/libdemo.so.1: HIP 6.2.4 cannot read code object v6",
                        besideHip.apply("6.2.60204"),
                        besideHip.apply("6.4.60401")),
                of(
                        "gfx-override-malformed HSA_OVERRIDE_GFX_VERSION is 'gfx1030', so the runtime finds no GPU",
                        new Oci().layer("COPY", code).env("HSA_OVERRIDE_GFX_VERSION=gfx1030"),
                        new Oci().layer("COPY", code).env("HSA_OVERRIDE_GFX_VERSION=10.3.0")),
                of(
                        "kernel-images-missing /libaotriton_v2.so.0: has no kernel images in /aotriton.images",
                        aotriton.get().directory("aotriton.images/amd-gfx942"),
                        aotriton.get().file("aotriton.images/amd-gfx942/a.aks2", Gpu.aks2("gfx942"))),
                of(
                        "kpack-shadowed /lib/libdemo.so.1: demo_gfx90a:xnack-.kpack is tried before demo_gfx90a.kpack, and lacks demo#1",
                        split("demo#0", "demo#1").file(variant, Gpu.kpack("gfx90a:xnack-", true, "demo#0")),
                        split("demo#0", "demo#1").file(variant, Gpu.kpack("gfx90a:xnack-", true, "demo#0", "demo#1"))));
    }

    private static List<Object> pool(String version) {
        Deb user = Deb.clean()
                .field("Depends", "liba (>= 2)")
                .library(Elf.hip("gfx90a", "gfx1100").needs("liba.so.2"));
        Deb library = new Deb("liba")
                .field("Version", version)
                .file(LIB + "liba.so.2", Elf.library("liba.so.2").bytes());
        return List.of(
                "archive", new Tree().file("pool/user.deb", user.bytes()).file("pool/liba.deb", library.bytes()));
    }

    private static List<Object> suiteWhoseSourceBuilds(String binaries) {
        Tree mirror = new Tree();
        new Suite()
                .with(Deb.clean().field("Source", "demo"))
                .with(new Deb("demo-doc").field("Source", "demo").field("Version", "2"))
                .source("demo", "2", "Binary: " + binaries)
                .files()
                .forEach(mirror::file);
        return List.of("archive", mirror, "--suite", "sid", "--allow-unsigned");
    }
}
