package org.rocmaudit.internal.archive.repository;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.support.BadInputException;

/** Chooses and loads a suite's Packages indexes, for either client. */
record IndexLoader(ArchiveRequest request, Suites suites) {
    /** Gives the indexes of a suite, once the client has accepted its Release file. */
    @FunctionalInterface
    interface Suites {
        Indexes of(String suite) throws IOException;
    }

    Repository load(String suite) throws IOException {
        return nonEmpty(Release.isFlat(suite) ? ofFlat(suites.of(suite)) : ofSuite(suite));
    }

    static Repository nonEmpty(Repository repository) throws BadInputException {
        if (repository.withSupporting().isEmpty() && repository.failures().isEmpty()) {
            throw new BadInputException("it lists no package");
        }
        return repository;
    }

    private Repository ofFlat(Indexes indexes) throws IOException {
        List<Stanza> packages = request.ofWantedArchitectures(indexes.packages("Packages"));
        return new Repository(
                any -> indexes.mirror(),
                null,
                packages,
                List.of(),
                List.of(),
                Publication.of(indexes, List.of(), List.of()));
    }

    private Repository ofSuite(String suite) throws IOException {
        Indexes indexes = suites.of(suite);
        List<String> offered = indexes.release().map(Release::components).orElse(List.of());
        List<String> components = request.components();
        if (components.isEmpty()) {
            components = offered.isEmpty() || offered.contains("main") ? List.of("main") : offered;
        }
        List<Stanza> supporting = new ArrayList<>();
        if (offered.contains("main") && !components.contains("main")) {
            supporting.addAll(packages(indexes, List.of("main")));
        }
        for (String base : request.baseSuites()) {
            supporting.addAll(packages(suites.of(base), List.of("main")));
        }
        List<String> contentsIndexes = new ArrayList<>();
        for (String component : components) {
            architectures().forEach(architecture -> contentsIndexes.add(component + "/Contents-" + architecture));
        }
        return new Repository(
                any -> indexes.mirror(),
                suite,
                packages(indexes, components),
                supporting,
                List.of(),
                Publication.of(indexes, components, contentsIndexes));
    }

    private List<String> architectures() {
        return request.architectures().isEmpty() ? List.of("amd64") : request.architectures();
    }

    private List<Stanza> packages(Indexes indexes, List<String> components) throws IOException {
        Release release = indexes.release().orElse(null);
        // An Architecture: all package may be in each architecture's index, and must count once.
        Map<String, Stanza> byFile = new LinkedHashMap<>();
        for (String component : components) {
            List<String> architectures = new ArrayList<>(architectures());
            if (release != null && release.hasSeparateIndexForAll(component)) {
                architectures.add("all");
            }
            for (String architecture : architectures) {
                for (Stanza listed : indexes.packages(component + "/binary-" + architecture + "/Packages")) {
                    byFile.putIfAbsent(listed.packageName() + " " + listed.text("filename"), listed);
                }
            }
        }
        return List.copyOf(byFile.values());
    }
}
