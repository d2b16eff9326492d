package org.rocmaudit.internal.input.recognise;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

/** A conda package, as a tree: a .conda zip with its files in one member, or the older tarball. */
final class CondaReader {
    private static final Predicate<String> FILES =
            Pattern.compile("/pkg-[^/]+\\.tar\\.zst").asMatchPredicate();

    private static final Predicate<String> INFO =
            Pattern.compile("/info-[^/]+\\.tar\\.zst").asMatchPredicate();

    private CondaReader() {}

    private record Index(String name, String version, List<String> depends) {}

    private record Paths(List<Listed> paths) {}

    private record Listed(
            @JsonProperty("_path") String path,
            @JsonProperty("prefix_placeholder") String placeholder) {}

    static boolean recognises(Source.Folder folder, ReadRequest request) {
        return folder.form() == Source.Form.TAR
                ? folder.has("/info/index.json"::equals)
                        && (request.name().location().endsWith(".tar.bz2") || folder.has("/info/paths.json"::equals))
                : folder.form() == Source.Form.ZIP
                        && request.name().location().endsWith(".conda")
                        && !folder.has(CondaReader::isStray);
    }

    private static boolean isStray(String path) {
        return !FILES.test(path) && !INFO.test(path) && !path.equals("/metadata.json");
    }

    static List<Content> read(Source.Folder folder, ReadRequest request) throws IOException {
        if (folder.form() == Source.Form.TAR) {
            return installed(request.name().shown(), folder.entries(), folder.entries(), request.rereader());
        }
        List<String> members =
                folder.entries().stream().map(Entry::path).filter(FILES).toList();
        if (members.size() != 1) {
            throw new BadInputException(
                    "a .conda package needs one pkg-*.tar.zst member, and this has " + members.size());
        }
        List<Entry> info = new ArrayList<>();
        for (String member :
                folder.entries().stream().map(Entry::path).filter(INFO).toList()) {
            info.addAll(open(member, folder, request).entries());
        }
        Content files = open(members.get(0), folder, request);
        return installed(request.name().shown(), files.entries(), info, files.again());
    }

    private static Content open(String member, Source.Folder folder, ReadRequest request) throws IOException {
        return folder.members()
                .open(
                        member,
                        request.member("")
                                .asTree()
                                .withRereader(request.rereader().member(member)))
                .get(0);
    }

    private static List<Content> installed(String name, List<Entry> files, List<Entry> info, Rereader again)
            throws IOException {
        Index index = parse("/info/index.json", info, Index.class);
        Map<String, String> placeholders = new HashMap<>();
        parse("/info/paths.json", info, Paths.class).paths().stream()
                .filter(listed -> !listed.placeholder().isEmpty())
                .forEach(listed -> placeholders.put(PosixPath.clean(listed.path()), listed.placeholder()));
        // A name such as __glibc stands for the system.
        List<String> depends = index.depends().stream()
                .flatMap(spec -> Words.split(spec, "<>=!~[").stream().limit(1))
                .filter(each -> !each.startsWith("__"))
                .toList();
        return List.of(new Content.Conda(
                name,
                index.name(),
                index.version(),
                depends,
                files.stream()
                        .map(entry -> rewritten(entry, placeholders.get(entry.path())))
                        .toList(),
                again));
    }

    private static <T> T parse(String path, List<Entry> info, Class<T> type) throws IOException {
        String json = info.stream()
                .filter(entry -> entry.path().equals(path))
                .flatMap(entry -> Stream.ofNullable(entry.facts()))
                .flatMap(facts -> Stream.ofNullable(facts.text()))
                .findFirst()
                .orElse("{}");
        try {
            return Json.read(json.getBytes(UTF_8), type);
        } catch (BadInputException e) {
            throw e.within(path.substring(1));
        }
    }

    /** conda writes the real prefix over the placeholder. Wherever that is, $ORIGIN leads to the same place. */
    private static Entry rewritten(Entry entry, @Nullable String placeholder) {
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
