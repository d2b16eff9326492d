package org.rocmaudit.internal.cli.manual;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.rocmaudit.internal.judge.load.LibcVersions;
import org.rocmaudit.internal.judge.load.LibcVersions.Family;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.process.Tool;

/** A step of the build. It makes the tarball and the wheel that hold their own Java runtime. */
public final class Standalone {
    private static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");

    /** The oldest release of glibc, 2.17, for which pip knows a tag on every architecture. */
    private static final int OLDEST_GLIBC = 17;

    private final Path top;
    private final Path target;
    private final Path scratch;
    private final Path prefix;

    private Standalone(Path top, Path target) {
        this.top = top;
        this.target = target;
        this.scratch = target.resolve("standalone");
        this.prefix = scratch.resolve("prefix");
    }

    /** The arguments are the top of the source, the jar's directory, that of DistributionFiles and the release's time. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        if (!LinkedRuntime.canBeMade()) {
            System.err.println("Skipping the standalone tarball and the wheel: they need Linux and a JDK with jmods.");
            return;
        }
        Standalone build = new Standalone(Path.of(args[0]), Path.of(args[1]));
        build.clean();
        build.layOut(Path.of(args[2]));
        build.pack(OffsetDateTime.parse(args[3]));
    }

    /** Another JDK may have left a wheel with another tag. */
    private void clean() throws IOException {
        FileTrees.delete(scratch);
        for (Path file : FileTrees.children(target)) {
            if (file.toString().endsWith(".whl")) {
                Files.delete(file);
            }
        }
    }

    private void layOut(Path generated) throws IOException {
        // The debhelper add-on is left out, as it works only below /usr.
        FileUtils.copyDirectory(
                generated.toFile(), prefix.toFile(), file -> !file.getName().matches("dh_.*|perl5"));
        Files.setPosixFilePermissions(prefix.resolve("bin/rocm-audit"), PosixFilePermissions.fromString("rwxr-xr-x"));
        copy("fixtures/samples/libdemo1_1.0-1_amd64.deb", "share/rocm-audit/sample.deb");
        copy("src/deb/copyright", "share/doc/rocm-audit/copyright");
        Path licences = prefix.resolve("share/doc/rocm-audit/licenses");
        LinkedRuntime.link(
                target.resolve("rocm-audit.jar"), scratch, prefix.resolve("lib/rocm-audit/runtime"), licences);
        Files.writeString(
                licences.resolve("README"),
                Files.readString(top.resolve("src/standalone/licenses.txt"))
                        .replace("@JDK@", System.getProperty("java.vendor") + " " + Runtime.version()));
        require(launch("--prepare-startup"));
    }

    private void copy(String source, String installed) throws IOException {
        FileUtils.copyFile(
                top.resolve(source).toFile(), prefix.resolve(installed).toFile());
    }

    /** Compressing takes longest, so both are packed at once. */
    private void pack(OffsetDateTime time) throws IOException, InterruptedException, ExecutionException {
        StandaloneArchives archives = new StandaloneArchives(prefix, time);
        FutureTask<Path> tarball = new FutureTask<>(() -> archives.tarball(target, ARCHITECTURE));
        new Thread(tarball).start();
        packWheel(archives);
        tarball.get();
    }

    private void packWheel(StandaloneArchives archives) throws IOException {
        Optional<String> tag = oldestTag(needs());
        if (tag.isEmpty()) {
            System.err.println("Skipping the wheel: no manylinux tag fits this JDK.");
            return;
        }
        // Only the audit of the wheel knows all that a tag promises, such as the libraries that a system has.
        Path wheel = archives.wheel(target, tag.get(), top.resolve("src/standalone"));
        Tool.Result audit = launch("check", "--no-cache", "--fail-on", "warning", wheel.toString());
        if (audit.status() != 0) {
            Files.delete(wheel);
            System.err.println("Skipping the wheel: with this JDK, its tag would not be true.\n" + audit.output());
        }
    }

    /** The symbol versions that the binaries need of the system, as the new rocm-audit reports them. */
    private LibcVersions needs() throws IOException {
        Path report = scratch.resolve("report.json");
        require(launch("check", "--no-cache", "--fail-on", "none", "--output", "json=" + report, prefix.toString()));
        JsonNode platform = new ObjectMapper().readTree(report.toFile()).findPath("platform");
        Map<Family, String> versions = new EnumMap<>(Family.class);
        for (Family family : Family.values()) {
            if (platform.has(family.name())) {
                versions.put(family, platform.get(family.name()).asText());
            }
        }
        return new LibcVersions(versions);
    }

    /** Empty for binaries that do not use glibc. */
    static Optional<String> oldestTag(LibcVersions needs) {
        return IntStream.range(OLDEST_GLIBC, 100)
                .mapToObj(minor -> "manylinux_2_" + minor + "_" + ARCHITECTURE)
                .filter(tag -> needs.versions().containsKey(Family.GLIBC)
                        && needs.beyond(LibcVersions.ofWheelTag(tag).orElseThrow())
                                .isEmpty())
                .findFirst();
    }

    /** Runs the new launcher, with none of the builder's settings. The result has all that it printed. */
    private Tool.Result launch(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(prefix + "/bin/rocm-audit"));
        command.addAll(List.of(arguments));
        Path output = scratch.resolve("output.txt");
        Tool.Result result =
                Tool.runInto(output, command, Map.of("PATH", System.getenv().getOrDefault("PATH", "")));
        return new Tool.Result(result.status(), Files.readString(output) + result.output());
    }

    private static void require(Tool.Result result) throws IOException {
        if (result.status() != 0) {
            throw new IOException("the standalone rocm-audit failed:\n" + result.output());
        }
    }
}
