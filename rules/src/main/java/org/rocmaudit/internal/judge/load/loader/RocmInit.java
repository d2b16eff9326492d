package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/**
 * What a Python package of TheRock's layout loads when it is imported. Its _rocm_init.py names ROCm's libraries, and
 * rocm_sdk opens each from ROCm's own wheels in the same site-packages. The import fails if one is absent.
 *
 * @param script the path of _rocm_init.py
 * @param libraries the paths of those that are there, in the order in which they are opened
 * @param absent the file names of those that are not
 */
public record RocmInit(String script, List<String> libraries, List<String> absent) {
    static final RocmInit NONE = new RocmInit("", List.of(), List.of());

    static RocmInit of(Node script, FileTree tree) {
        List<DataLine> rows = DataLine.parse(Resources.text("rocm-preloads.txt"));
        Node sitePackages = script.parent().parent();
        List<String> libraries = new ArrayList<>();
        List<String> absent = new ArrayList<>();
        for (String name : namesIn(requireNonNullElse(script.facts().text(), ""))) {
            List<String> row = rows.stream()
                    .filter(each -> each.first().equals(name))
                    .map(each -> each.from(1))
                    .findFirst()
                    .orElse(List.of("lib" + name + ".so*"));
            Optional<Node> library = find(row.get(0), sitePackages, tree);
            if (library.isPresent()) {
                libraries.add(library.get().path());
            } else if (!row.contains("optional")) {
                absent.add(PosixPath.name(row.get(0)));
            }
        }
        return new RocmInit(script.path(), libraries, absent);
    }

    private static List<String> namesIn(String script) {
        Matcher list = Pattern.compile("preload_shortnames\\s*=\\s*\\[([^]]*)]").matcher(script.replaceAll("#.*", ""));
        return list.find() ? Words.split(list.group(1), ",'\"") : List.of();
    }

    private static Optional<Node> find(String pattern, Node sitePackages, FileTree tree) {
        Glob name = new Glob(PosixPath.name(pattern));
        return sitePackages.children().stream()
                .filter(wheel -> wheel.name().startsWith("_rocm_sdk_core")
                        || wheel.name().startsWith("_rocm_sdk_libraries"))
                .flatMap(wheel -> tree.childrenOf(PosixPath.parent(wheel.path() + "/lib/" + pattern)).stream())
                .filter(file -> name.matches(file.name()))
                .findFirst();
    }
}
