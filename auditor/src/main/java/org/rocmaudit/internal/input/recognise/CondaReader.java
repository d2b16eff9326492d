package org.rocmaudit.internal.input.recognise;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Json;

/**
 * Reads a conda package. A .conda file is a zip with the files in pkg-*.tar.zst and the metadata in info-*.tar.zst. The
 * older format is one tarball with both.
 */
final class CondaReader {
    private static final Predicate<String> FILES_MEMBER =
            Pattern.compile("/pkg-[^/]+\\.tar\\.zst").asMatchPredicate();

    private static final Predicate<String> INFO_MEMBER =
            Pattern.compile("/info-[^/]+\\.tar\\.zst").asMatchPredicate();

    private CondaReader() {}

    private record IndexJson(String name, String version, List<String> depends) {}

    private record PathsJson(List<ListedPath> paths) {}

    private record ListedPath(
            @JsonProperty("_path") String path,
            @JsonProperty("prefix_placeholder") String placeholder) {}

    static boolean recognises(Source.Folder folder, ReadRequest request) {
        String location = request.name().location();
        return switch (folder.form()) {
            case TAR ->
                folder.has("/info/index.json"::equals)
                        && (location.endsWith(".tar.bz2") || folder.has("/info/paths.json"::equals));
            case ZIP -> location.endsWith(".conda") && !folder.has(CondaReader::isStray);
            case DIRECTORY -> false;
        };
    }

    private static boolean isStray(String path) {
        return !FILES_MEMBER.test(path) && !INFO_MEMBER.test(path) && !path.equals("/metadata.json");
    }

    static List<Content> read(Source.Folder folder, ReadRequest request) throws IOException {
        if (folder.form() == Source.Form.TAR) {
            return installed(request.name().shown(), folder.entries(), folder.entries(), request.rereader());
        }
        List<String> paths = folder.entries().stream().map(Entry::path).toList();
        List<String> members = paths.stream().filter(FILES_MEMBER).toList();
        if (members.size() != 1) {
            throw new BadInputException(
                    "a .conda package needs one pkg-*.tar.zst member, and this has " + members.size());
        }
        List<Entry> info = new ArrayList<>();
        for (String member : paths.stream().filter(INFO_MEMBER).toList()) {
            info.addAll(open(member, folder, request).entries());
        }
        Content files = open(members.get(0), folder, request);
        return installed(request.name().shown(), files.entries(), info, files.rereader());
    }

    private static Content open(String member, Source.Folder folder, ReadRequest request) throws IOException {
        ReadRequest inner =
                request.deeper().asTree().withRereader(request.rereader().member(member));
        return folder.members().open(member, inner).get(0);
    }

    private static List<Content> installed(String name, List<Entry> files, List<Entry> info, Rereader rereader)
            throws IOException {
        IndexJson index = parse("/info/index.json", info, IndexJson.class);
        Map<String, String> placeholders = new HashMap<>();
        List<ListedPath> paths = textOf("/info/paths.json", info).isPresent()
                ? parse("/info/paths.json", info, PathsJson.class).paths()
                : parseHasPrefix(textOf("/info/has_prefix", info).orElse(""));
        for (ListedPath listed : paths) {
            if (!listed.placeholder().isEmpty()) {
                placeholders.put(PosixPath.clean(listed.path()), listed.placeholder());
            }
        }
        // Takes the name from a spec such as "hip-runtime-amd >=6.3". Names such as __glibc stand for the system.
        List<String> depends = index.depends().stream()
                .flatMap(spec -> Words.split(spec, "<>=!~[").stream().limit(1))
                .filter(each -> !each.startsWith("__"))
                .toList();
        List<Entry> entries = files.stream()
                .map(entry -> withPrefix(entry, placeholders.get(entry.path())))
                .toList();
        return List.of(new Content.Conda(name, index.name(), index.version(), depends, entries, rereader));
    }

    /**
     * The older list. A line is "PLACEHOLDER MODE PATH", where words may be quoted, or the path alone of a text file.
     */
    private static List<ListedPath> parseHasPrefix(String text) throws BadInputException {
        Pattern word = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");
        List<ListedPath> paths = new ArrayList<>();
        for (String line : text.lines()
                .map(String::strip)
                .filter(each -> !each.startsWith("#"))
                .toList()) {
            List<String> words = word.matcher(line)
                    .results()
                    .map(each -> each.group().replaceAll("^[\"']|[\"']$", ""))
                    .toList();
            if (words.size() == 3) {
                paths.add(new ListedPath(words.get(2), words.get(0)));
            } else if (words.size() > 1) {
                throw new BadInputException(
                        "info/has_prefix has a line of " + words.size() + " words, not one or three");
            }
        }
        return paths;
    }

    private static Optional<String> textOf(String path, List<Entry> info) {
        return info.stream()
                .filter(entry -> entry.path().equals(path))
                .map(entry -> entry.facts() == null ? null : entry.facts().text())
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** A file that is absent counts as an empty object. */
    private static <T> T parse(String path, List<Entry> info, Class<T> type) throws IOException {
        String json = textOf(path, info).orElse("{}");
        try {
            return Json.read(json.getBytes(UTF_8), type);
        } catch (BadInputException e) {
            throw e.within(path.substring(1));
        }
    }

    /**
     * conda writes the installation prefix over the placeholder in a binary's paths. That prefix is not known here, so
     * a path from $ORIGIN to the top of the package takes its place.
     */
    private static Entry withPrefix(Entry entry, @Nullable String placeholder) {
        FileFacts facts = entry.facts();
        ElfFacts elf = facts == null ? null : facts.elf();
        if (placeholder == null || facts == null || elf == null) {
            return entry;
        }
        String prefix = PosixPath.fromOrigin(PosixPath.parent(entry.path()), "/");
        return entry.withFacts(FileFacts.ofBinary(
                elf.withPaths(path -> path.replace(placeholder, prefix)), facts.code(), facts.kpack()));
    }
}
