package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.run.Progress;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.http.Download;
import org.rocmaudit.internal.support.http.Http;

/** Gives access to a repository's files, by their names relative to its top. */
public interface Mirror {
    Blob file(String name);

    /** Empty where the repository has no such file. */
    default Optional<byte[]> read(String name, Limits limits) throws IOException {
        try (InputStream in = file(name).open()) {
            return Optional.of(limits.readAll(in, name));
        } catch (IOException e) {
            if (isAbsence(e)) {
                return Optional.empty();
            }
            throw Failures.within(name, e);
        }
    }

    /** Object stores answer 403 for a file that they do not have. */
    static boolean isAbsence(IOException e) {
        return e instanceof NoSuchFileException
                || (e instanceof Http.StatusException status && (status.isNotFound() || status.isForbidden()));
    }

    /** The source is an address, a directory, or a list of mirrors in apt's form mirror+file:PATH. */
    static Mirror at(String source, Path workingDirectory, ReadTools tools) throws IOException {
        if (source.startsWith("mirror+")) {
            String list = source.substring("mirror+".length()).replaceFirst("/+$", "");
            return at(firstMirrorOf(list, workingDirectory, tools), workingDirectory, tools);
        }

        URI address = Http.parse(source).orElse(null);
        if (address == null && withoutFileScheme(source).contains("://")) {
            throw new BadInputException(
                    "this address is malformed, or of a kind that is not supported; name a directory, or a valid http://, https:// or file: address");
        }
        return address != null
                ? remote(address, tools)
                : local(workingDirectory.resolve(withoutFileScheme(source)).normalize(), tools.progress());
    }

    /** The mirror that apt tries first: the one with the lowest "priority:N". */
    private static String firstMirrorOf(String list, Path workingDirectory, ReadTools tools) throws IOException {
        byte[] text = at(PosixPath.parent(list), workingDirectory, tools)
                .read(PosixPath.name(list), tools.limits())
                .orElseThrow(() -> new BadInputException("there is no such list of mirrors"));
        return DataLine.parse(Names.decodeTextFile(text)).stream()
                .filter(line -> !line.first().startsWith("mirror+"))
                .min(Comparator.comparingLong(Mirror::priority))
                .orElseThrow(() -> new BadInputException("the list names no mirror"))
                .first();
    }

    private static long priority(DataLine line) {
        return line.from(1).stream()
                .filter(word -> word.matches("priority:[0-9]{1,9}"))
                .mapToLong(word -> Long.parseLong(word.substring(word.indexOf(':') + 1)))
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    static String withoutFileScheme(String source) {
        return source.replaceFirst("^file:(//)?", "");
    }

    static Mirror local(Path top, Progress progress) {
        return name -> Blob.of(top.resolve(Names.path(name)), progress::advance);
    }

    static String encoded(String name) {
        return PosixPath.components(name).stream()
                .map(part -> URLEncoder.encode(part, UTF_8).replace("+", "%20"))
                .collect(joining("/"));
    }

    /** A user and password in the address become basic auth. */
    static Mirror remote(URI top, ReadTools tools) {
        Http http = new Http(tools.http());
        String base = top.getScheme() + "://" + top.getHost() + (top.getPort() < 0 ? "" : ":" + top.getPort())
                + top.getRawPath();
        return name -> () -> new Download(
                http,
                range -> {
                    Map<String, String> headers = new HashMap<>(range);
                    if (top.getUserInfo() != null) {
                        headers.put("Authorization", Http.basicAuthorization(top.getUserInfo()));
                    }
                    return http.get(URI.create(PosixPath.join(base, encoded(name))), headers);
                },
                tools.progress()::advance);
    }
}
