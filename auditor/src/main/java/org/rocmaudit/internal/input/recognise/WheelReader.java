package org.rocmaudit.internal.input.recognise;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.BadInputException;

/** Reads a Python wheel, and gives its files the paths that they have in site-packages. Archives in it stay closed. */
final class WheelReader {
    private static final Pattern METADATA = Pattern.compile(Content.Wheel.METADATA_PATH);

    /** Installing a wheel merges these directories into its top. */
    private static final Pattern LIBRARY_DIRECTORY = Pattern.compile("^/[^/]+\\.data/(purelib|platlib)/");

    /** A file in NAME.data that lies in none of the five directories that pip can install. */
    private static final Pattern UNKNOWN_SCHEME =
            Pattern.compile("/[^/]+\\.data/(?!(purelib|platlib|scripts|data|headers)/).*");

    private WheelReader() {}

    static boolean recognises(Source.Folder folder, ReadRequest request) {
        return folder.form() == Source.Form.ZIP
                && !folder.entries().isEmpty()
                && (request.name().location().endsWith(".whl")
                        || folder.has(METADATA.asMatchPredicate().or(LIBRARY_DIRECTORY.asPredicate())));
    }

    static List<Content> read(Source.Folder folder, ReadRequest request) throws BadInputException {
        for (Entry entry : folder.entries()) {
            if (entry.type() != EntryType.DIRECTORY
                    && UNKNOWN_SCHEME.matcher(entry.path()).matches()) {
                throw new BadInputException("pip would refuse this wheel, as "
                        + entry.path().substring(1) + " is not below purelib, platlib, scripts, headers or data");
            }
        }
        String name = request.name().shown();
        // pip too takes the project from the file name, not from the metadata.
        String file = PosixPath.name(name);
        String project = Content.Wheel.isConventionalName(file) ? file.substring(0, file.indexOf('-')) : name;
        List<Entry> entries =
                folder.entries().stream().map(WheelReader::installed).toList();
        List<String> pathsInZip = folder.entries().stream().map(Entry::path).toList();
        Rereader rereader = request.rereader().renaming(pathsInZip, WheelReader::installedPath);
        Map<String, String> movedFrom = new HashMap<>();
        pathsInZip.stream()
                .filter(LIBRARY_DIRECTORY.asPredicate())
                .forEach(path -> movedFrom.put(installedPath(path), path));
        return List.of(new Content.Wheel(name, project, entries, movedFrom, rereader));
    }

    private static String installedPath(String path) {
        return LIBRARY_DIRECTORY.matcher(path).replaceFirst("/");
    }

    /** pip writes a link as a file whose text is the target. */
    private static Entry installed(Entry entry) {
        EntryType type = entry.type() == EntryType.SYMLINK ? EntryType.FILE : entry.type();
        return new Entry(installedPath(entry.path()), type, entry.size(), entry.link(), entry.facts())
                .withMetadataOf(entry);
    }
}
