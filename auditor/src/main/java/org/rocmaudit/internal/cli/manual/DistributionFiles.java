package org.rocmaudit.internal.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.rocmaudit.internal.cli.Application;
import org.rocmaudit.internal.support.files.FileTrees;
import picocli.AutoComplete;
import picocli.CommandLine;

/** A step of the build. It lays out the scripts, man pages and manual as they are installed below a prefix such as /usr. */
public final class DistributionFiles {
    private final Path top;
    private final Path prefix;

    private DistributionFiles(Path top, Path prefix) {
        this.top = top;
        this.prefix = prefix;
    }

    /** The arguments are the top of the source, the output directory and the release's time. */
    public static void main(String[] args) throws IOException {
        DistributionFiles files =
                new DistributionFiles(Path.of(args[0]).toAbsolutePath().normalize(), Path.of(args[1]));
        FileTrees.delete(files.prefix);
        files.scripts();
        files.manPages(OffsetDateTime.parse(args[2]).toLocalDate());
        for (Map.Entry<String, byte[]> page : InstalledManual.of(files.top).entrySet()) {
            files.write("share/doc/rocm-audit/" + page.getKey(), page.getValue());
        }
        files.write("share/doc/rocm-audit/changelog.gz", files.source("deb/changelog"));
    }

    private void scripts() throws IOException {
        write("bin/rocm-audit", source("launcher/rocm-audit"));
        write("bin/dh_rocm_audit", source("debhelper/dh_rocm_audit"));
        write("bin/dh_rocm_audit_check", source("debhelper/dh_rocm_audit"));
        write("share/perl5/Debian/Debhelper/Sequence/rocm_audit.pm", source("debhelper/rocm_audit.pm"));
        // The script is sourced, never run, so it must not look like a program.
        write(
                "share/bash-completion/completions/rocm-audit",
                AutoComplete.bash("rocm-audit", Application.commandLine())
                        .replaceFirst("^#!.*\n", "")
                        .getBytes(UTF_8));
    }

    private void manPages(LocalDate date) throws IOException {
        CommandLine program = Application.commandLine();
        List<CommandLine> commands = new ArrayList<>(List.of(program));
        commands.addAll(program.getSubcommands().values());
        for (CommandLine command : commands) {
            write(
                    "share/man/man1/" + ManPage.name(command.getCommandSpec()) + ".1.gz",
                    ManPage.render(command.getCommandSpec(), date).getBytes(UTF_8));
        }
        write("share/man/man1/dh_rocm_audit.1.gz", source("debhelper/dh_rocm_audit.1"));
        write("share/man/man1/dh_rocm_audit_check.1.gz", ".so man1/dh_rocm_audit.1\n".getBytes(UTF_8));
    }

    private byte[] source(String name) throws IOException {
        return Files.readAllBytes(top.resolve("src").resolve(name));
    }

    private void write(String name, byte[] content) throws IOException {
        Path file = prefix.resolve(name);
        Files.createDirectories(file.getParent());
        GzipParameters smallest = new GzipParameters();
        smallest.setCompressionLevel(Deflater.BEST_COMPRESSION);
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out = name.endsWith(".gz") ? new GzipCompressorOutputStream(plain, smallest) : plain) {
            out.write(content);
        }
    }
}
