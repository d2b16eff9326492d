package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.io.AtomicFile;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.FileTrees;
import org.rocmaudit.internal.io.Json;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.report.EarlierHistory;
import org.rocmaudit.internal.report.History;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.render.Site;
import org.rocmaudit.internal.text.UsageException;

/** Where a site lives. The new one is written beside it, and then takes its place by two renames. */
final class SiteDirectory {
    private final Path directory;
    private final String shown;
    private final Path previous;
    private final Path next;

    private record Head(int format) {}

    SiteDirectory(Path named, String shown) {
        try {
            this.directory = Files.exists(named) ? named.toRealPath() : named.normalize();
        } catch (IOException e) {
            throw new UsageException(Failures.describe(shown, e));
        }
        this.shown = shown;
        previous = directory.resolveSibling("." + directory.getFileName() + ".previous");
        next = directory.resolveSibling("." + directory.getFileName() + AtomicFile.PARTIAL_SUFFIX);
    }

    /** A history that cannot be read is an error, as writing the site would lose it. */
    History history() {
        Path file = directory.resolve(Site.HISTORY);
        try {
            finishEarlierRun();
            if (!Files.exists(file)) {
                if (Site.TOP_LEVEL.stream().anyMatch(name -> Files.exists(directory.resolve(name)))) {
                    throw new UsageException(
                            shown + " has files that a site would replace, but is no site of rocm-audit");
                }
                return History.EMPTY;
            }
            byte[] json = Names.ofTextFile(Files.readAllBytes(file)).getBytes(UTF_8);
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

    /** The history with one more run. */
    History historyWith(Report report) throws IOException {
        History history = history();
        if (history.revision() == 0) {
            Path last = directory.resolve(Site.REPORT);
            history = EarlierHistory.convert(
                    history,
                    Files.exists(last)
                            ? List.of(
                                    Report.parse(shown + "/" + Site.REPORT, Names.ofTextFile(Files.readAllBytes(last))),
                                    report)
                            : List.of(report));
        }
        return history.with(report, Instant.now());
    }

    void replace(Map<String, String> files) throws IOException {
        FileTrees.delete(next);
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = next.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        if (Files.exists(directory)) {
            keepAccess();
            Files.move(directory, previous, StandardCopyOption.ATOMIC_MOVE);
        }
        Files.move(next, directory, StandardCopyOption.ATOMIC_MOVE);
        finishEarlierRun();
    }

    /** A web server may read the site through its group. */
    private void keepAccess() throws IOException {
        for (String attribute : List.of("unix:gid", "unix:mode")) {
            try {
                Files.setAttribute(next, attribute, Files.getAttribute(directory, attribute));
            } catch (FileSystemException notAMember) {
                // Only a member of a group can give a directory to it, and that is no reason to lose the run.
            }
        }
    }

    /** Puts the old site back if no new one came, and otherwise carries over only what the user keeps in it. */
    private void finishEarlierRun() throws IOException {
        if (!Files.exists(previous)) {
            return;
        }
        // A job may have made the directory anew since, with no site in it.
        boolean replaced = Files.exists(directory.resolve(Site.HISTORY));
        Files.createDirectories(directory);
        List<Path> kept = new ArrayList<>(FileTrees.children(previous));
        kept.removeIf(
                file -> replaced && Site.TOP_LEVEL.contains(file.getFileName().toString()));
        // The history goes last, as it marks the site as whole.
        kept.sort(Comparator.comparing(file -> file.endsWith(Site.HISTORY)));
        for (Path file : kept) {
            Files.move(file, directory.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
        FileTrees.delete(previous);
    }
}
