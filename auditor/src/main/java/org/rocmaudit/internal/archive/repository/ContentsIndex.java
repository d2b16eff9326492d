package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.text.Words;

/** Tells which packages ship a library. The Contents indexes are large, so they are read only at the first call. */
final class ContentsIndex implements Function<String, List<Dependencies.Shipper>> {
    private final Indexes indexes;
    private final List<String> names;
    private @Nullable List<Libraries> loaded;

    /** From a library's file name to each package that has it, with the directory. */
    record Libraries(Map<String, List<Dependencies.Shipper>> byName) {}

    ContentsIndex(Indexes indexes, List<String> names) {
        this.indexes = indexes;
        this.names = names;
    }

    @Override
    public synchronized List<Dependencies.Shipper> apply(String library) {
        if (loaded == null) {
            loaded = names.stream().flatMap(name -> read(name).stream()).toList();
        }
        return loaded.stream()
                .flatMap(each -> each.byName.getOrDefault(library, List.of()).stream())
                .toList();
    }

    private Optional<Libraries> read(String name) {
        try {
            return indexes.cached(
                    name,
                    "",
                    Libraries.class,
                    index -> indexes.tools().files().context().decompressor().read(index, ContentsIndex::parse));
        } catch (IOException e) {
            // The answer only adds a hint to a finding, so the run goes on without it.
            return Optional.empty();
        }
    }

    /** Each line is a path, white space, and SECTION/PACKAGE once or more with commas. */
    private static Libraries parse(InputStream text) throws IOException {
        Map<String, List<Dependencies.Shipper>> byName = new HashMap<>();
        BufferedReader lines = new BufferedReader(new InputStreamReader(text, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            List<String> words = line.contains(".so") ? Words.split(line) : List.of();
            if (words.size() == 2 && PosixPath.name(words.get(0)).contains(".so")) {
                String path = "/" + words.get(0);
                for (String owner : Words.fields(words.get(1), ',')) {
                    byName.computeIfAbsent(PosixPath.name(path), any -> new ArrayList<>(1))
                            .add(new Dependencies.Shipper(PosixPath.name(owner), PosixPath.parent(path)));
                }
            }
        }
        return new Libraries(byName);
    }
}
