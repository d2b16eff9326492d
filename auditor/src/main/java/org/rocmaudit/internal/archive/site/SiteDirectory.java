package org.rocmaudit.internal.archive.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.OwnOutput;
import org.rocmaudit.internal.output.format.ReportFormats;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.AtomicFile;

/** The directory of a dashboard. It is renewed in place, file by file, and only rocm-audit's own files are replaced or removed. */
record SiteDirectory(Path directory, String shown) {
    private static final String LOCK = ".rocm-audit.lock";

    private record Head(int format) {}

    /** Finds what would stop {@link #publish}, before the audit. */
    void validate() {
        try {
            history();
            requireOurs(Site.REPORT);
            requireOurs(Site.INDEX);
            for (String name : Site.FOLDERS) {
                Path folder = directory.resolve(name);
                if (Files.isSymbolicLink(folder)) {
                    throw notOurs(name);
                }
                if (Files.exists(folder)) {
                    AtomicFile.requireWritableDirectory(folder);
                }
            }
        } catch (IOException e) {
            throw new UsageException("cannot write " + Failures.describe(shown, e));
        }
    }

    /** A second run waits, and then adds to the history that the first one left. */
    void publish(Report report, Consumer<String> notices) throws IOException {
        Files.createDirectories(AtomicFile.target(directory));
        // The system's lock does not keep out the threads of one process.
        synchronized (SiteDirectory.class) {
            try (FileChannel lock = FileChannel.open(
                    directory.resolve(LOCK),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    LinkOption.NOFOLLOW_LINKS)) {
                if (lock.tryLock() == null) {
                    notices.accept("waiting for another run that writes " + shown);
                    lock.lock();
                }
                renew(report);
            }
        }
    }

    private void renew(Report report) throws IOException {
        validate();
        Optional<Report> last = lastReport();
        History history = history();
        List<String> lastPages = last.isPresent() ? Site.pagesOf(last.get(), history) : List.of();
        if (history.revision() == 0) {
            history = EarlierHistory.convert(
                    history, last.map(old -> List.of(old, report)).orElse(List.of(report)));
        }
        Map<String, String> files = Site.render(report, history.with(report, last, Instant.now()));
        for (String name : files.keySet()) {
            if (!name.equals(Site.HISTORY)) {
                requireOurs(name);
            }
        }
        // The history goes first, as it cannot be made anew.
        // The report goes last, as it tells the next run which pages were written.
        write(Site.HISTORY, files);
        for (String name : files.keySet()) {
            if (!name.equals(Site.HISTORY) && !name.equals(Site.REPORT)) {
                write(name, files);
            }
        }
        for (String name : lastPages) {
            if (!files.containsKey(name) && isOurs(name)) {
                Files.delete(directory.resolve(name));
            }
        }
        write(Site.REPORT, files);
    }

    private void write(String name, Map<String, String> files) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(AtomicFile.target(requireNonNull(file.getParent())));
        AtomicFile.write(file, requireNonNull(files.get(name)).getBytes(UTF_8));
    }

    private boolean isOurs(String name) throws IOException {
        return Files.isRegularFile(directory.resolve(name), LinkOption.NOFOLLOW_LINKS)
                && OwnOutput.isIn(
                        directory.resolve(name), List.of(ReportFormats.HTML, ReportFormats.JSON, SourceSummary.FORMAT));
    }

    private void requireOurs(String name) throws IOException {
        if (Files.exists(directory.resolve(name), LinkOption.NOFOLLOW_LINKS) && !isOurs(name)) {
            throw notOurs(name);
        }
    }

    private static IOException notOurs(String name) {
        return new IOException("a site would replace its " + name + ", which rocm-audit did not write");
    }

    /** The report of the last run. A damaged one is no error: the only loss is that its obsolete pages stay. */
    private Optional<Report> lastReport() throws IOException {
        Path file = directory.resolve(Site.REPORT);
        try {
            return Files.exists(file)
                    ? Optional.of(Report.parse(Site.REPORT, Names.decodeTextFile(Files.readAllBytes(file))))
                    : Optional.empty();
        } catch (UsageException damaged) {
            return Optional.empty();
        }
    }

    /** A history that cannot be read is an error, as writing the site would lose it. */
    private History history() throws IOException {
        Path file = directory.resolve(Site.HISTORY);
        if (Files.isSymbolicLink(file)) {
            throw notOurs(Site.HISTORY);
        }
        try {
            if (!Files.exists(file)) {
                return History.EMPTY;
            }
            byte[] json = Names.decodeTextFile(Files.readAllBytes(file)).getBytes(UTF_8);
            int format = Json.read(json, Head.class).format();
            History history = format == History.FORMAT ? Json.readStored(json, History.class) : null;
            if (history == null || !history.isConsistent()) {
                throw new BadInputException(
                        format > History.FORMAT
                                ? "format " + format + " needs a newer rocm-audit"
                                : "not a history of rocm-audit");
            }
            return history;
        } catch (IOException e) {
            throw new UsageException(Failures.describe(shown + "/" + Site.HISTORY, e));
        }
    }
}
