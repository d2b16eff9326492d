package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.Outcome;
import org.rocmaudit.internal.audit.Pipeline;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.Slimming;
import org.rocmaudit.internal.slim.extract.ExtractOptions;
import org.rocmaudit.internal.slim.extract.Extraction;
import org.rocmaudit.internal.slim.write.Destination;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.http.Http;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code extract}, which writes the files that a program or a GPU needs. */
@Command(
        name = "extract",
        header = "Write a smaller copy, with only what a GPU or a program needs.",
        description =
                "With --target, it leaves out the code for other GPUs. With --entry, it takes only what that program needs. It checks the copy first; if that would not work, it writes nothing and exits with 2.",
        footer = {
            "  # An image for one GPU:",
            "  rocm-audit extract oci:image --target gfx1100 --thin --to oci:slim:gfx1100",
            "  # The same, with one program only:",
            "  rocm-audit extract oci:image --entry llama-server --target gfx1100 --thin --to oci:slim:server",
            "  # A wheel for one GPU:",
            "  rocm-audit extract a-1-py3-none-any.whl --target gfx1100 --thin --to a-1+gfx1100-py3-none-any.whl",
            "  # ROCm alone, as a tarball:",
            "  rocm-audit extract oci:image --prefix /opt/rocm --target gfx1100 --to rocm.tar.zst"
        })
final class ExtractCommand extends Subcommand {
    private static final int MOST_LINES = 20;

    @Parameters(
            paramLabel = "INPUT",
            description = "An image, wheel, package or directory, as for 'check'. It cannot be a pipe.")
    String name = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "DEST",
            description =
                    "A new or empty directory; a .tar, .tar.gz, .tar.zst or .whl file; - for a tar on standard output; or oci:DIR:TAG, in a new or an existing layout.")
    String to = "";

    @Mixin
    EntryOption entries = new EntryOption();

    @Mixin
    TargetOption target = new TargetOption();

    @Option(names = "--keep", paramLabel = "GLOB", description = "Also take these files, and what they need.")
    List<String> kept = new ArrayList<>();

    @Option(
            names = "--prefix",
            paramLabel = "DIR",
            description = "Take only this directory of the input, such as /opt/rocm, and make its links relative.")
    @Nullable
    String prefix;

    @Option(names = "--thin", description = "With --target, also cut other GPUs' code out of programs and libraries.")
    boolean thin;

    @Option(names = "--strip", description = "Remove debug information from GPU code.")
    boolean strip;

    @Option(
            names = "--keep-layers",
            description = "Keep an image's layers, so that images for several GPUs share them.")
    boolean keepLayers;

    @Option(names = "--list", paramLabel = "FILE", description = "Write which files were removed, rewritten or added.")
    @Nullable
    String list;

    @Option(names = "--force", description = "Write the copy even if it would not work.")
    boolean forced;

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        Destination destination = Destination.parse(to, terminal.workingDirectory(), terminal.out());
        if (destination.form() == Destination.Form.STANDARD_OUTPUT && terminal.outIsTerminal()) {
            throw new UsageException("--to - writes a tar archive, which is not for a terminal");
        }
        if (isPipe(terminal)) {
            throw new UsageException("extract reads its input twice, which a pipe does not allow; save it to a file");
        }
        Policy policy = input.policy(terminal);
        ExtractOptions choice = new ExtractOptions(
                target.gpus(policy.table()),
                kept.stream().map(Glob::new).toList(),
                prefix == null ? null : PosixPath.clean(prefix),
                thin,
                strip,
                keepLayers,
                list != null,
                sourceDate(terminal),
                destination.form());
        Path listFile = list == null ? null : writableList(list, destination, terminal);
        if (thin && choice.gpus().isEmpty()) {
            throw new UsageException("--thin needs --target, to know which code to keep");
        }
        input.reading.run(terminal, policy, pipeline -> {
            Outcome<Extraction> planned =
                    new Slimming(pipeline).extraction(input.of(List.of(name), entries.paths, terminal), choice);
            exit.reportUnread(planned.unread(), terminal);
            Extraction extraction = planned.report();
            if (extraction == null) {
                exit.note(Exit.Event.INPUT_UNREAD);
            } else if (planned.unread().isEmpty()) {
                if (listFile != null && HostFiles.wasRead(listFile)) {
                    throw OutputGuard.replacesInput("--list " + list);
                }
                if (write(extraction, destination, pipeline, terminal)) {
                    writeList(listFile, extraction, terminal);
                } else {
                    exit.note(Exit.Event.FAILED);
                }
            }
            return planned;
        });
    }

    private boolean isPipe(Terminal terminal) {
        Path source = terminal.resolve(name);
        boolean isSpecialFile = Files.exists(source) && !Files.isRegularFile(source) && !Files.isDirectory(source);
        return name.equals("-") || name.endsWith(":-") || isSpecialFile;
    }

    /** See https://reproducible-builds.org/specs/source-date-epoch/. */
    private static @Nullable Instant sourceDate(Terminal terminal) {
        String seconds = terminal.environment().getOrDefault("SOURCE_DATE_EPOCH", "");
        if (!seconds.matches("[0-9]{0,11}")) {
            throw new UsageException("SOURCE_DATE_EPOCH must be the seconds since 1970, found '" + seconds + "'");
        }
        return seconds.isEmpty() ? null : Instant.ofEpochSecond(Long.parseLong(seconds));
    }

    private static Path writableList(String name, Destination destination, Terminal terminal) {
        try {
            Path file = AtomicFile.target(terminal.resolve(name));
            boolean isDestination = destination.form() == Destination.Form.STANDARD_OUTPUT
                    ? name.equals("/dev/stdout")
                    : file.startsWith(AtomicFile.target(destination.path()));
            if (isDestination) {
                throw new UsageException("--list " + name + " must lie outside what --to names");
            }
            if (!terminal.isOwnStream(file)) {
                AtomicFile.requireWritable(file);
            }
            return file;
        } catch (IOException e) {
            throw new UsageException("cannot write " + Failures.describe(name, e));
        }
    }

    private static void writeList(@Nullable Path file, Extraction extraction, Terminal terminal) throws IOException {
        if (file != null) {
            terminal.writeFile(file, extraction.changes().asText().getBytes(UTF_8));
        }
    }

    /** Returns false if the result is broken, and so was not written. */
    private boolean write(Extraction extraction, Destination destination, Pipeline pipeline, Terminal terminal)
            throws IOException {
        Path directory = terminal.resolve(name.replaceFirst("^rootfs:", ""));
        if (Files.isDirectory(directory)) {
            extraction.noteLimitsOfDirectory(Files.exists(directory.resolve("DEBIAN/control")));
        }
        sayFirstLines("the copy would not work: ", extraction.faults(), terminal);
        if (!extraction.faults().isEmpty() && !forced) {
            String remedies = extraction.lacksFiles()
                    ? "--keep adds files, --library-path stands in for an LD_LIBRARY_PATH that a script sets, and "
                    : "";
            terminal.say("nothing was written; " + remedies + "--force writes the copy as it is");
            return false;
        }
        try {
            extraction.writeTo(destination, pipeline.environment().tools().workers());
        } catch (IOException e) {
            throw Failures.within("cannot extract " + Http.withoutCredentials(name) + " to " + to, e);
        }
        sayFirstLines("note: ", extraction.notes(), terminal);

        terminal.say("wrote " + Words.count(extraction.files(), "file") + " (" + Words.bytes(extraction.bytes())
                + ") to " + to);
        return true;
    }

    private static void sayFirstLines(String label, List<String> lines, Terminal terminal) {
        lines.stream().limit(MOST_LINES).forEach(line -> terminal.say(label + line));
        if (lines.size() > MOST_LINES) {
            terminal.say(label + "and " + (lines.size() - MOST_LINES) + " more");
        }
    }
}
