package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Names;

/**
 * The reading of one input, or of one thing within it.
 *
 * @param depth how many directories and archives were opened to get here
 * @param rereader how to get at the same bytes or files a second time
 */
record ReadRequest(
        InputName name,
        int depth,
        ReadTools tools,
        ReadScope scope,
        Path workingDirectory,
        InputStream standardInput,
        Rereader rereader) {
    /** A step that may find that it cannot be read. */
    @FunctionalInterface
    interface Attempt {
        List<Content> make() throws IOException;
    }

    List<Content> open(Source source) throws IOException {
        tools.limits().check(Limit.NESTING, depth, "the depth of archives in archives");
        return source instanceof Source.Data data
                ? DataRecogniser.read(data, this)
                : FolderRecogniser.read((Source.Folder) source, this);
    }

    /** One thing that fails does not stop the others. */
    List<Content> orFailure(Attempt attempt) {
        try {
            return attempt.make();
        } catch (IOException e) {
            SubjectKind guess = ChangesFile.isPackageName(name.location()) ? SubjectKind.PACKAGE : SubjectKind.FILE;
            return List.of(Content.Failed.of(name.shown(), name.kindOr(guess), e));
        }
    }

    /** For the file or directory at this path within; the empty path is one more wrapping of the same thing. */
    ReadRequest member(String path) {
        return new ReadRequest(
                path.isEmpty() ? name : name.member(path),
                depth + 1,
                tools,
                scope,
                workingDirectory,
                standardInput,
                path.isEmpty() ? rereader : rereader.member(path));
    }

    ReadRequest withRereader(Rereader replay) {
        return new ReadRequest(name, depth, tools, scope, workingDirectory, standardInput, replay);
    }

    ReadRequest asTree() {
        InputName tree = new InputName(InputName.Prefix.TREE, name.location(), "", name.shown());
        return new ReadRequest(tree, depth, tools, scope, workingDirectory, standardInput, rereader);
    }

    FileScanner files() {
        return tools.files();
    }

    /** Whether the content decides the kind, as opposed to a prefix. */
    boolean hasNoPrefix() {
        return name.prefix() == InputName.Prefix.NONE;
    }

    Path path() {
        return Names.find(workingDirectory.resolve(Names.path(name.location())));
    }

    List<Content> loose(SubjectKind kind, List<Entry> entries) throws BadInputException {
        if (depth == 0 && entries.stream().allMatch(entry -> entry.type() == EntryType.DIRECTORY)) {
            throw new BadInputException("the input is empty: it holds no file");
        }
        return List.of(new Content.Loose(name.shown(), kind, entries, depth > 0, rereader));
    }
}
