package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.scan.Replay;

/** A local file, a named pipe or standard input. */
final class FileOrPipeKind extends InputKind<Source.Named> {
    FileOrPipeKind() {
        super(Source.Named.class);
    }

    @Override
    boolean recognises(Source.Named source, Opening opening) {
        return true;
    }

    @Override
    List<Content> read(Source.Named source, Opening opening) throws IOException {
        if (source.name().place().isEmpty()) {
            throw new BadInputException("it names no path");
        }
        if (!source.name().isPath()) {
            return opening.open(new Source.Data(Cursor.over(opening.standardInput()), null));
        }
        Path path = opening.path();
        if (Files.isRegularFile(path)) {
            Opening ofFile =
                    opening.replayedBy(Replay.ofFile(path, opening.tools().progress()::advance));
            return opening.tools().readFile(path, content -> ofFile.open(new Source.Data(content, path)));
        }
        try (InputStream pipe = Files.newInputStream(path)) {
            return opening.open(new Source.Data(Cursor.over(pipe), null));
        }
    }
}
