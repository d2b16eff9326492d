package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.image.Registry;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.HostFiles;

/** The first step of recognising an input: is its name a registry reference, a directory, a file or a pipe? */
final class NameRecogniser {
    private NameRecogniser() {}

    static List<Content> read(ReadRequest request) throws IOException {
        InputName name = request.name();
        if (name.prefix() == InputName.Prefix.REGISTRY) {
            Image image = Registry.pull(name.location(), request.scope().platform(), request.tools());
            return List.of(new Content.Layered(name.shown(), image));
        }
        return request.isDirectory() ? new DirectoryReader(request).read() : readFileOrPipe(request);
    }

    private static List<Content> readFileOrPipe(ReadRequest request) throws IOException {
        if (request.name().location().isEmpty()) {
            throw new BadInputException("it names no path");
        }
        if (!request.name().isPath()) {
            return request.open(new Source.Data(Cursor.over(request.reader().standardInput()), null));
        }
        Path path = request.path();
        if (Files.isRegularFile(path)) {
            ReadRequest ofFile =
                    request.withRereader(Rereader.ofFile(path, request.tools().progress()::advance));
            return request.tools().readFile(path, content -> ofFile.open(new Source.Data(content, path)));
        }
        if (!Files.exists(path) && request.name().looksLikeImageName()) {
            throw new BadInputException("no such file or directory; for an image in a registry, write docker://"
                    + request.name().shown() + ", and for one in Docker, name the file that 'docker save' writes");
        }
        try (InputStream pipe = HostFiles.newInputStream(path)) {
            return request.open(new Source.Data(Cursor.over(pipe), null));
        }
    }
}
