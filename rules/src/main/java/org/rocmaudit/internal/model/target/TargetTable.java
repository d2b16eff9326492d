package org.rocmaudit.internal.model.target;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/**
 * All that is known about GPU targets: the processors, generic targets, product names and TheRock's families, and what
 * each runtime release can load. It is read from targets.txt, runtimes.txt and the files of --target-table.
 */
public final class TargetTable {
    private final SortedMap<String, Processor> processors = new TreeMap<>(GpuTarget.NAME_ORDER);
    private final Map<String, Processor> byName = new HashMap<>();
    private final Map<Integer, Processor> byMach = new HashMap<>();
    private final SortedMap<String, List<String>> families = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Map<String, List<String>> overrides = new HashMap<>();
    private final Map<String, String> aliases = new LinkedHashMap<>();
    private final RuntimeReleases runtimes = new RuntimeReleases();

    private TargetTable() {}

    public static TargetTable bundled() {
        return Bundled.TABLE;
    }

    /** Parsed once, on whichever thread asks first. */
    private static final class Bundled {
        static final TargetTable TABLE = parse(Map.of());
    }

    /** The bundled table, extended by the users' tables (file name to text) in their order. */
    public static TargetTable withAdditions(Map<String, String> additions) {
        return additions.isEmpty() ? bundled() : parse(additions);
    }

    private static TargetTable parse(Map<String, String> additions) {
        TargetTable table = new TargetTable();
        TableParser.parse("targets.txt", Resources.text("targets.txt"), table);
        TableParser.parse("runtimes.txt", Resources.text("runtimes.txt"), table);
        additions.forEach((name, text) -> TableParser.parse(name, text, table));
        return table;
    }

    void add(Processor processor) {
        processors.put(processor.name(), processor);
        byName.put(processor.name(), processor);
        byMach.put(processor.mach(), processor);
    }

    void addAliases(String processor, String names) {
        aliases.merge(processor, names, (some, more) -> some + "," + more);
    }

    void addFamily(String name, List<String> members) {
        families.put(name, members);
    }

    void addOverride(String gpu, String target) {
        if (!gpu.equals(target)) {
            overrides.computeIfAbsent(gpu, key -> new ArrayList<>()).add(target);
        }
    }

    /** The processors that this one is known to work as, under HSA_OVERRIDE_GFX_VERSION. The most usual is first. */
    public List<String> overridesFor(String processor) {
        return List.copyOf(overrides.getOrDefault(processor, List.of()));
    }

    /** The patterns of a processor's other names, separated by commas. */
    public String aliasesOf(String processor) {
        return aliases.getOrDefault(processor, "");
    }

    public RuntimeReleases runtimes() {
        return runtimes;
    }

    public XnackMode xnackOf(String processor) {
        Processor row = byName.get(processor);
        return row == null ? XnackMode.OFF : row.xnack();
    }

    Feature srameccOf(String processor) {
        Processor row = byName.get(processor);
        return row == null ? Feature.ANY : row.sramecc();
    }

    /** The target with each unspecified feature set as the GPU has it by default. */
    public GpuTarget inDefaultMode(GpuTarget target) {
        return inMode(target, Feature.ANY);
    }

    /** Like {@link #inDefaultMode}, where HSA_XNACK asks for an xnack mode. Not every processor grants it. */
    public GpuTarget inMode(GpuTarget target, Feature asked) {
        return new GpuTarget(
                target.processor(),
                target.sramecc() == Feature.ANY ? srameccOf(target.processor()) : target.sramecc(),
                target.xnack() == Feature.ANY ? xnackOf(target.processor()).given(asked) : target.xnack(),
                target.genericVersion());
    }

    public Collection<Processor> processors() {
        return Collections.unmodifiableCollection(processors.values());
    }

    public SortedMap<String, List<String>> families() {
        return Collections.unmodifiableSortedMap(families);
    }

    public Optional<Processor> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<Processor> withMach(int mach) {
        return Optional.ofNullable(byMach.get(mach));
    }

    public boolean knows(GpuTarget target) {
        return !target.isAmd() || target.isAmdSpirv() || byName.containsKey(target.processor());
    }

    public boolean isMember(String processor, String generic) {
        Processor row = byName.get(processor);
        return row != null && generic.equals(row.generic());
    }

    public List<String> members(String generic) {
        return processors.keySet().stream()
                .filter(name -> isMember(name, generic))
                .toList();
    }

    /** Parses a user's list of targets, families and product names. A generic target is not expanded. */
    public List<GpuTarget> select(String list) {
        List<GpuTarget> targets = new ArrayList<>();
        for (String line : list.lines().toList()) {
            String names = PastedLine.names(line, name -> products().processorOf(name));
            for (String item : Words.fields(names.replace(';', ','), ',')) {
                List<String> words = Words.split(item);
                for (int start = 0; start < words.size(); ) {
                    start = selectOneName(words, start, targets);
                }
            }
        }
        if (targets.isEmpty() && list.contains("[")) {
            throw new UsageException(
                    "'" + list.strip() + "' is not a GPU; give lspci's line for the VGA or display controller");
        }
        return targets;
    }

    private Products products() {
        return new Products(processors.values(), aliases);
    }

    /**
     * Adds the targets of the one name that begins at {@code start}, and returns the index of the word after it. A
     * product's name has spaces, so the longest run of words that names a product counts.
     */
    private int selectOneName(List<String> words, int start, List<GpuTarget> targets) {
        List<GpuTarget> byName = targetsNamed(words.get(start));
        if (!byName.isEmpty()) {
            targets.addAll(byName);
            return start + 1;
        }
        Products products = products();
        int last = start + 1;
        while (last < words.size() && targetsNamed(words.get(last)).isEmpty()) {
            last++;
        }
        for (int end = last; end > start; end--) {
            List<String> parts = Words.fields(String.join(" ", words.subList(start, end)), ':');
            String features =
                    parts.stream().skip(1).map(feature -> ":" + feature).collect(joining());
            List<GpuTarget> product = products.processorOf(parts.get(0))
                    .map(name -> targetsNamed(name + features))
                    .orElse(List.of());
            if (!product.isEmpty()) {
                targets.addAll(product);
                return end;
            }
        }
        throw unknownName(words, start, products);
    }

    private UsageException unknownName(List<String> words, int start, Products products) {
        String word = words.get(start);
        boolean looksLikeTarget = word.toLowerCase(Locale.ROOT).matches(".*(gfx|gpu-).*");
        if (looksLikeTarget) {
            return Spelling.unknown(
                    "target",
                    word,
                    Stream.concat(processors.keySet().stream(), families.keySet().stream())
                            .toList());
        }
        String typed = String.join(" ", words);
        return new UsageException(
                "unknown GPU '" + typed + "'; nearest: " + String.join(", ", products.nearest(typed)));
    }

    /** The members of a family, or the one target with this id; none for any other word. */
    private List<GpuTarget> targetsNamed(String name) {
        List<String> family = families.get(name);
        if (family != null) {
            return family.stream().map(GpuTarget::of).toList();
        }
        return byName.containsKey(name)
                ? List.of(GpuTarget.of(name))
                : GpuTarget.parse(name.toLowerCase(Locale.ROOT)).filter(this::knows).stream()
                        .toList();
    }

    /** Like {@link #select}, but a generic target stands for its members. */
    public List<GpuTarget> selectProcessors(String list) {
        return select(list).stream()
                .flatMap(target -> gpusOf(target).stream())
                .distinct()
                .toList();
    }

    List<String> processorNames(String list) {
        List<String> names = new ArrayList<>();
        for (GpuTarget target : select(list)) {
            names.addAll(target.isGeneric() ? members(target.processor()) : List.of(target.processor()));
        }
        return names;
    }

    /** The members of a generic target, where any are known; otherwise the target itself. */
    public List<GpuTarget> gpusOf(GpuTarget target) {
        List<String> members = target.isGeneric() ? members(target.processor()) : List.of();
        return members.isEmpty()
                ? List.of(target)
                : members.stream().map(target::withProcessor).toList();
    }

    /** Every processor that is a real GPU. */
    public List<GpuTarget> gpus() {
        return processors.keySet().stream()
                .map(GpuTarget::of)
                .filter(target -> !target.isGeneric())
                .toList();
    }
}
