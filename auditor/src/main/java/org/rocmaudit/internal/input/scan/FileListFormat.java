package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Names;

/** The lists of a Python distribution's and a conda package's files. Their facts hold one path on each line. */
final class FileListFormat {
    /** These make up most of any list, and are never binaries. */
    private static final List<String> SOURCE_SUFFIXES = List.of(".py", ".pyc", ".pyi", ".h", ".hpp");

    private FileListFormat() {}

    private record CondaRecord(List<String> files) {}

    static boolean recognises(ByteBuffer head, String path) {
        return path.endsWith(Owners.DIST_INFO + "/RECORD")
                || (path.endsWith(".json") && PosixPath.parent(path).endsWith("/" + Owners.CONDA_META));
    }

    static FileFacts read(FileFormat.Input file) throws IOException {
        byte[] content = file.readAll("the list of files");
        Stream<String> paths = file.path().endsWith(".json")
                ? Json.read(content, CondaRecord.class).files().stream()
                : Names.decodeTextFile(content).lines().map(FileListFormat::pathIn);
        return FileFacts.ofText(paths.filter(path -> SOURCE_SUFFIXES.stream().noneMatch(path::endsWith))
                .collect(Collectors.joining("\n")));
    }

    /** A line of RECORD is PATH,HASH,SIZE. A path that has a comma stands in quotes. */
    private static String pathIn(String line) {
        return line.startsWith("\"")
                ? line.substring(1, Math.max(1, line.lastIndexOf('"'))).replace("\"\"", "\"")
                : Words.fields(line, ',').get(0);
    }
}
