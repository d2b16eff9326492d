package org.rocmaudit.internal.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.rocmaudit.internal.cli.Application;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the generated part of the distribution, laid out as it is below {@code share}. */
public final class DistributionFiles {
    private DistributionFiles() {}

    /** The arguments are the src directory, the output directory and the release's time. */
    public static void main(String[] args) throws IOException {
        Path sources = Path.of(args[0]);
        Path share = Path.of(args[1]);
        LocalDate date = OffsetDateTime.parse(args[2]).toLocalDate();
        CommandLine top = Application.commandLine();
        for (CommandLine command : Stream.concat(Stream.of(top), top.getSubcommands().values().stream())
                .toList()) {
            write(
                    share.resolve("man/man1/" + ManPage.name(command.getCommandSpec()) + ".1.gz"),
                    ManPage.render(command.getCommandSpec(), date));
        }
        write(
                share.resolve("man/man1/dh_rocm_audit.1.gz"),
                Files.readString(sources.resolve("debhelper/dh_rocm_audit.1")));
        write(share.resolve("man/man1/dh_rocm_audit_check.1.gz"), ".so man1/dh_rocm_audit.1\n");
        write(share.resolve("doc/rocm-audit/changelog.gz"), Files.readString(sources.resolve("deb/changelog")));
        // The script is sourced, never run, so it must not look like a program.
        write(
                share.resolve("bash-completion/completions/rocm-audit"),
                AutoComplete.bash("rocm-audit", top).replaceFirst("^#!.*\n", ""));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        GzipParameters smallest = new GzipParameters();
        smallest.setCompressionLevel(Deflater.BEST_COMPRESSION);
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream out =
                        file.toString().endsWith(".gz") ? new GzipCompressorOutputStream(plain, smallest) : plain) {
            out.write(text.getBytes(UTF_8));
        }
    }
}
