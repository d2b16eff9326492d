package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.file.Files;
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
 * Says what to read: an input of the command line, or an archive within one.
 *
 * @param depth how many directories and archives were opened to get here
 * @param rereader gets at the same bytes or files a second time, as {@code extract} must
 */
record ReadRequest(InputName name, int depth, InputReader reader, Rereader rereader) {
    /** A step of reading, which may fail. */
    @FunctionalInterface
    interface Attempt {
        List<Content> run() throws IOException;
    }

    /** Recognises the source and reads it. Each reader that unwraps a compression or an archive comes back here. */
    List<Content> open(Source source) throws IOException {
        checkDepth();
        return source instanceof Source.Data data
                ? DataRecogniser.read(data, this)
                : FolderRecogniser.read((Source.Folder) source, this);
    }

    void checkDepth() throws BadInputException {
        tools().limits().check(Limit.NESTING, depth, "the depth of archives in archives");
    }

    /** Turns an exception into a {@link Content.Failed}, so that one bad input does not stop the others. */
    List<Content> orFailure(Attempt attempt) {
        try {
            return attempt.run();
        } catch (IOException e) {
            SubjectKind guess = ChangesFile.isPackageName(name.location()) ? SubjectKind.PACKAGE : SubjectKind.FILE;
            return List.of(Content.Failed.of(name.shown(), name.kindOr(guess), e));
        }
    }

    /** The request for a file in this directory or archive. */
    ReadRequest member(String path) {
        return new ReadRequest(name.member(path), depth + 1, reader, rereader.member(path));
    }

    /** The request for an inner wrapping that has no name of its own, such as the gzip stream in x.tar.gz.xz. */
    ReadRequest deeper() {
        return new ReadRequest(name, depth + 1, reader, rereader);
    }

    ReadRequest withRereader(Rereader other) {
        return new ReadRequest(name, depth, reader, other);
    }

    /** As if the name had the prefix "tree:", so that no archive within is opened. */
    ReadRequest asTree() {
        InputName tree = new InputName(InputName.Prefix.TREE, name.location(), "", name.shown());
        return new ReadRequest(tree, depth, reader, rereader);
    }

    ReadTools tools() {
        return reader.tools();
    }

    FileScanner files() {
        return tools().files();
    }

    ReadScope scope() {
        return reader.scope();
    }

    /** Without a prefix such as "rootfs:", the content decides the kind of input. */
    boolean hasNoPrefix() {
        return name.prefix() == InputName.Prefix.NONE;
    }

    Path path() {
        return Names.findArgument(reader.workingDirectory().resolve(Names.path(name.location())));
    }

    boolean isDirectory() {
        return name.isPath() && Files.isDirectory(path());
    }

    /** The result for files that form no package or image. */
    List<Content> loose(SubjectKind kind, List<Entry> entries) throws IOException {
        if (depth == 0 && entries.stream().allMatch(entry -> entry.type() == EntryType.DIRECTORY)) {
            throw emptyInput();
        }
        List<String> paths = kind == SubjectKind.TREE ? pathsOnDisk() : List.of();
        return List.of(
                new Content.Loose(name.shown(), kind, entries, /* isOneOfSeveral= */ depth > 0, paths, rereader));
    }

    /** Empty unless this is a directory of the command line. */
    List<String> pathsOnDisk() throws IOException {
        if (depth > 0 || !isDirectory()) {
            return List.of();
        }
        Path real = path().toRealPath();
        Path named = path().toAbsolutePath().normalize();
        boolean isAlias = !named.equals(real) && Files.exists(named) && Files.isSameFile(named, real);
        return isAlias ? List.of(Names.of(real), Names.of(named)) : List.of(Names.of(real));
    }

    static BadInputException emptyInput() {
        return new BadInputException("the input is empty: it holds no file");
    }
}
