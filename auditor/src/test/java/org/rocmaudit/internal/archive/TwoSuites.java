package org.rocmaudit.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.Stream;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** A small sid with ROCm 6, and an experimental with ROCm 7 beside it. */
abstract class TwoSuites extends CliTest {
    static final String NEW = "7.2.4-1~exp1";
    static final String TOOLS = "Build-Depends: pkg-rocm-tools, libamdhip64-dev";

    final Suite experimental = rocm(7, NEW, "gfx1100", "gfx1201").with(new Deb("vim").field("Version", "2"));
    final Suite sid = rocm(6, "6.4.3-5", "gfx900", "gfx1100")
            .with(new Deb("libamd-comgr3")
                    .file(
                            Deb.LIB + "libamd_comgr.so.3",
                            Elf.library("libamd_comgr.so.3").bytes()))
            .with(new Deb("pkg-rocm-tools")
                    .field("Architecture", "all")
                    .file("usr/share/pkg-rocm-tools/data/build-targets/sid", "gfx900\ngfx1100\n".getBytes(UTF_8))
                    .link("usr/share/pkg-rocm-tools/data/build-targets/unstable", "sid"))
            .with(new Deb("libc6"))
            .with(spfft())
            .source("spfft", TOOLS + ", libfft-dev")
            .with(user("libnet0", "net", "libamdhip64-6", "gfx900", "gfx1100").field("Multi-Arch", "same"))
            .source("net", TOOLS)
            .with(user("libamdhip64-5", "hipamd (5.7-1)", "comgr2", "gfx900").field("Version", "5.7-1"))
            .with(user("libold0", "old", "libamdhip64-5", "gfx900"))
            .source("old", "Build-Depends: libamdhip64-dev")
            .on(
                    "arm64",
                    spfft(),
                    dev("libamdhip64-dev", "hipamd (6.4.3-5)", "6.4.3-5+b1", "libamdhip64-6"),
                    new Deb("libamdhip64-6").field("Source", "hipamd").field("Version", "6.4.3-5"),
                    dev("libfft-dev", "fft", "6.4.3-5", "libfft0"),
                    dev("libfft0", "fft", "6.4.3-5", "libamdhip64-6"),
                    new Deb("libnet0").field("Source", "net"),
                    new Deb("armonly").field("Depends", "libamdhip64-6"))
            .on("s390x")
            .beside("experimental", experimental);

    static Suite rocm(int major, String version, String... targets) {
        String hip = "libamdhip64.so." + major;
        return new Suite()
                .with(new Deb("libamdhip64-" + major)
                        .field("Source", "hipamd")
                        .field("Version", version)
                        .field("Depends", "libamd-comgr3")
                        .file(Deb.LIB + hip, Elf.library(hip).bytes()))
                .with(dev("libamdhip64-dev", "hipamd", version, "libamdhip64-" + major))
                .source("hipamd", version, "Binary: libamdhip64-" + major + ", libamdhip64-dev")
                .with(new Deb("libfft0")
                        .field("Source", "fft")
                        .field("Version", version)
                        .field("Depends", "libamdhip64-" + major)
                        .declares(String.join(" ", targets))
                        .file(
                                Deb.LIB + "libfft.so.0",
                                Elf.library("libfft.so.0")
                                        .bundles(Gpu.bundle(targets))
                                        .needs(hip)
                                        .bytes()))
                .with(dev("libfft-dev", "fft", version, "libfft0"))
                .source("fft", version, TOOLS);
    }

    static Deb dev(String name, String source, String version, String library) {
        return new Deb(name).field("Source", source).field("Version", version).field("Depends", library);
    }

    static Deb user(String name, String source, String depends, String... targets) {
        return new Deb(name)
                .field("Source", source)
                .field("Depends", depends)
                .declares(String.join(" ", targets))
                .file(
                        Deb.LIB + name + ".so",
                        Elf.library(name + ".so").bundles(Gpu.bundle(targets)).bytes());
    }

    static Deb spfft() {
        return new Deb("libspfft1")
                .field("Source", "spfft")
                .field("Depends", "libamdhip64-6, libfft0")
                .declares("gfx900 gfx1100")
                .library(Elf.hip("gfx900", "gfx1100").needs("libamdhip64.so.6", "libfft.so.0"));
    }

    Cli.Run overlay(String format, String... options) {
        return sid.archive(
                cli,
                Stream.concat(Stream.of("--overlay", "experimental", "--format", format), Stream.of(options))
                        .toArray());
    }
}
