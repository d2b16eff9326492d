package org.rocmaudit.internal.model.facts;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/** The lines of opens.txt. The scan takes from them the strings to search binaries for, and the judge the rest. */
public final class OpensFile {
    public static final List<DataLine> LINES = List.copyOf(DataLine.parse(Resources.text("opens.txt")));

    /** The start of a place that stands for the directories which the opener names. */
    public static final String NAMED = "$NAMED";

    private static final Set<String> NAMING_LIBRARIES = namingLibraries();

    private OpensFile() {}

    private static Set<String> namingLibraries() {
        Set<String> stems = new TreeSet<>();
        for (DataLine line : LINES) {
            for (String word : line.words()) {
                if (word.startsWith(NAMED)) {
                    stems.addAll(Opener.parse(line.words().get(1)).namePatterns());
                }
            }
        }
        return stems;
    }

    /** Whether a row asks which directories this library names. */
    public static boolean needsStringsOf(String soname) {
        return NAMING_LIBRARIES.contains(LibraryRole.stem(soname));
    }

    /**
     * A row's OPENER column, such as {@code libfoo,libbar?dlopen?"plugin_"}.
     *
     * @param imports the functions of its conditions: dlopen
     * @param strings the quoted texts of its conditions: plugin_
     */
    public record Opener(List<String> namePatterns, Set<String> imports, Set<String> strings) {
        public static Opener parse(String column) {
            List<String> fields = Words.fields(column, '?');
            Set<String> imports = new TreeSet<>();
            Set<String> strings = new TreeSet<>();
            for (String condition : fields.subList(1, fields.size())) {
                if (condition.startsWith("\"") && condition.endsWith("\"")) {
                    strings.add(condition.substring(1, condition.length() - 1));
                } else {
                    imports.add(condition);
                }
            }
            return new Opener(Words.fields(fields.get(0), ','), imports, strings);
        }

        /** Whether the binary meets one of the conditions, or there are none. */
        public boolean admits(ElfFacts elf) {
            for (String string : strings) {
                if (elf.mentions().contains(string)) {
                    return true;
                }
            }
            return imports.isEmpty()
                    ? strings.isEmpty()
                    : elf.linkage().symbols().importsAny(imports);
        }
    }

    /** Every string that some row asks to find in a binary. */
    public static List<String> strings() {
        List<String> strings = new ArrayList<>();
        for (DataLine line : LINES) {
            strings.addAll(Opener.parse(line.words().get(1)).strings());
        }
        return strings;
    }
}
