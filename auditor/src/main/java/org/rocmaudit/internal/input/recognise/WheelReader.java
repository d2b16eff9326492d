package org.rocmaudit.internal.input.recognise;

import java.util.List;
import java.util.regex.Pattern;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;

/** A Python wheel. The archives in it stay closed. */
final class WheelReader {
    private static final Pattern METADATA = Pattern.compile("/[^/]+\\.dist-info/WHEEL");

    /** Installing a wheel merges these directories into its top. */
    private static final Pattern LIBRARY_DIRECTORY = Pattern.compile("^/[^/]+\\.data/(purelib|platlib)/");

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
                throw new BadInputException(
                        "pip knows no place for " + entry.path().substring(1));
            }
        }
        String name = request.name().shown();
        // A file name that follows the convention says the project as surely as the metadata, and is what pip goes by.
        String file = PosixPath.name("/" + name);
        String project =
                Words.fields(file, '-').size() >= 5 ? Words.fields(file, '-').get(0) : name;
        return List.of(new Content.Wheel(
                name,
                project,
                folder.entries().stream().map(WheelReader::installed).toList(),
                request.rereader()
                        .renaming(folder.entries().stream().map(Entry::path).toList(), WheelReader::installedPath)));
    }

    private static String installedPath(String path) {
        return LIBRARY_DIRECTORY.matcher(path).replaceFirst("/");
    }

    /** pip writes a link as a file whose text is the target. */
    private static Entry installed(Entry entry) {
        return new Entry(
                        installedPath(entry.path()),
                        entry.type() == EntryType.SYMLINK ? EntryType.FILE : entry.type(),
                        entry.size(),
                        entry.link(),
                        entry.facts())
                .withMode(entry.mode());
    }
}
