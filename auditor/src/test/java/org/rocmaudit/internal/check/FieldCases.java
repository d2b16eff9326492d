package org.rocmaudit.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rocmaudit.internal.check.RuleCases.hostOnly;
import static org.rocmaudit.internal.check.RuleCases.of;
import static org.rocmaudit.internal.check.RuleCases.plain;

import java.util.List;
import java.util.function.Supplier;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;

/** The cases of the rules about control data and overrides. */
final class FieldCases {
    private static final String LIB = Deb.LIB;

    private static final RuleCases.WorkingDirectory SOURCE = new RuleCases.WorkingDirectory(new Tree()
            .file("debian/changelog", "libdemo1 (1.0-1) unstable; urgency=low\n")
            .file(
                    "debian/control",
                    "Source: libdemo1\n\nPackage: libdemo1\nXB-" + Deb.FIELD + ": ${rocm:GPU-Architecture}\n"));
    private static final RuleCases.WorkingDirectory MISPLACED = new RuleCases.WorkingDirectory(new Tree()
            .with("", SOURCE.files())
            .file("debian/control", "Source: libdemo1\nXB-" + Deb.FIELD + ": gfx90a gfx1100\n\nPackage: libdemo1\n"));

    private FieldCases() {}

    static List<RuleCases.Case> all() {
        String overrides = "usr/share/rocm-audit/overrides/libdemo1";
        Supplier<Deb> styled = () -> Deb.clean().declares("gfx90a,gfx1100");
        return List.of(
                of(
                        "field-unfilled debian/control asks for X-ROCm-GPU-Architecture, which got no value: the package holds no GPU code and links no library that has any",
                        List.of(SOURCE, hostOnly(plain()).declares(null)),
                        List.of(SOURCE, Deb.clean())),
                of(
                        "field-misplaced debian/control has X-ROCm-GPU-Architecture in the source stanza; it belongs in the stanza of each binary package with GPU code",
                        List.of(MISPLACED, Deb.clean()),
                        List.of(SOURCE, Deb.clean())),
                of(
                        "depends-missing links libc.so.6, but has no Depends",
                        List.of(SOURCE, hostOnly(Elf.hip("gfx90a", "gfx1100").needs("libc.so.6"))),
                        List.of(
                                SOURCE,
                                hostOnly(Elf.hip("gfx90a", "gfx1100").needs("libc.so.6"))
                                        .field("Depends", "libc6"))),
                of(
                        "field-missing ships GPU code but has no X-ROCm-GPU-Architecture field",
                        Deb.clean().declares(null),
                        hostOnly(plain()).declares(null)),
                of(
                        "field-without-gpu-code declares 2 targets but holds no GPU code and links no ROCm library",
                        hostOnly(plain().mentions("gfx90a __CLANG_OFFLOAD_BUNDLE__")),
                        new Deb("libdemo1-dbgsym")
                                .declares("gfx90a")
                                .file("usr/lib/debug/a.debug", Samples.of("plain.debug"))),
                of(
                        "field-inherited has no kernels of its own; its targets are those of what it links",
                        hostOnly(plain().needs("librocfft.so.0")),
                        hostOnly(Elf.hip("gfx90a", "gfx1100").needs("librocfft.so.0"))),
                of(
                        "field-runtime-compiled has no kernels of its own; it compiles them at run time through hipRTC or comgr",
                        hostOnly(plain().needs("libamdhip64.so.5").calls("hiprtcCompileProgram")),
                        hostOnly(Elf.hip("gfx90a", "gfx1100").needs("libhiprtc.so.6"))),
                of(
                        "field-on-dev-package a -dev package without GPU code declares targets",
                        new Deb("libdemo-dev").declares("gfx90a"),
                        new Deb("libdemo-dev")
                                .declares("gfx90a gfx1100")
                                .file(LIB + "libdemo.a", Samples.of("static.a"))),
                of(
                        "embedded-code-only has no offload bundles, only 1 GPU code object stored as data",
                        new Deb("rocr").file(LIB + "libblit.so", Samples.of("embedded.so")),
                        Deb.clean().file(LIB + "libblit.so", Samples.of("embedded.so"))),
                of(
                        "field-malformed X-ROCm-GPU-Architecture: '${rocm:GPU-Architecture}' is an unexpanded substvar",
                        Deb.clean().declares("${rocm:GPU-Architecture}"),
                        Deb.clean().declares("gfx90a:xnack- gfx1100")),
                of(
                        "field-style X-ROCm-GPU-Architecture has semicolons, upper case",
                        Deb.clean().declares("GFX90A;gfx1100"),
                        Deb.clean().declares("gfx1100\n gfx90a")),
                of(
                        "field-conflict X-ROCm-Built-For and X-ROCm-GPU-Architecture disagree on gfx1100",
                        Deb.clean().field("x-rocm-built-for", "gfx90a"),
                        Deb.clean().field("x-rocm-built-for", "gfx1100 gfx90a")),
                of(
                        "malformed-override /" + overrides + ":1: unread input cannot be overridden",
                        Deb.clean().file(overrides, "unreadable-file".getBytes(UTF_8)),
                        styled.get().file(overrides, "libdemo1 [amd64] binary: field-style *commas".getBytes(UTF_8))),
                of(
                        "unused-override /" + overrides + ":1: field-style matches no finding",
                        Deb.clean().file(overrides, "field-style".getBytes(UTF_8)),
                        styled.get().file(overrides, "field-style".getBytes(UTF_8))));
    }
}
