package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.rocmaudit.internal.model.text.Words;

/** One alternative of a dependency, such as {@code libc6:any (>= 2.38)}. Absent parts are empty. */
public record Relation(String name, String qualifier, String operator, String version) {
    /** Each inner list holds the alternatives of one dependency. */
    public static List<List<Relation>> parseField(String field) {
        if (field.isEmpty()) {
            return List.of();
        }
        List<List<Relation>> dependencies = new ArrayList<>();
        for (String dependency : Words.fields(field, ',')) {
            List<Relation> alternatives = new ArrayList<>(1);
            for (String text : Words.fields(dependency, '|')) {
                if (!text.isBlank()) {
                    alternatives.add(parse(text));
                }
            }
            if (!alternatives.isEmpty()) {
                dependencies.add(alternatives);
            }
        }
        return dependencies;
    }

    public static List<List<Relation>> dependenciesOf(Stanza control) {
        return parseField(control.text("pre-depends") + "," + control.text("depends"));
    }

    /** Only the package names in a field. Over a whole index this is much quicker than {@link #parseField}. */
    public static List<String> names(String field) {
        List<String> names = new ArrayList<>();
        int at = 0;
        while (at < field.length()) {
            while (at < field.length() && field.charAt(at) <= ' ') {
                at++;
            }
            int start = at;
            while (at < field.length() && field.charAt(at) > ' ' && ",|(:".indexOf(field.charAt(at)) < 0) {
                at++;
            }
            if (at > start) {
                names.add(field.substring(start, at));
            }
            while (at < field.length() && field.charAt(at) != ',' && field.charAt(at) != '|') {
                at++;
            }
            at++;
        }
        return names;
    }

    /** The build dependencies of the compiled packages, for one architecture and these profiles, as a field. */
    public static String buildDependenciesOf(Stanza source, String architecture, List<String> profiles) {
        return forBuild(source.text("build-depends") + "," + source.text("build-depends-arch"), architecture, profiles);
    }

    /**
     * What a buildd of unstable makes of a field such as Build-Depends. Of the alternatives that apply, it takes the
     * first, and any other that names the same package.
     */
    public static String forBuild(String field, String architecture, List<String> profiles) {
        List<String> dependencies = new ArrayList<>();
        for (String dependency : Words.fields(field, ',')) {
            List<Relation> applying = Words.fields(dependency, '|').stream()
                    .filter(text -> !text.isBlank()
                            && appliesToArchitecture(text, architecture)
                            && appliesToProfiles(text, profiles))
                    .map(text -> parse(withoutRestrictions(text)))
                    .toList();
            dependencies.add(applying.stream()
                    .filter(relation -> relation.name.equals(applying.get(0).name))
                    .map(Relation::toString)
                    .collect(Collectors.joining("|")));
        }
        return String.join(",", dependencies);
    }

    /** Drops the lists of architectures, such as {@code [amd64]}, and of profiles, such as {@code <!nocheck>}. */
    private static String withoutRestrictions(String relations) {
        return relations.replaceAll("\\[[^\\]]*\\]|<[!a-z][^>]*>", "");
    }

    /** {@code foo <!nocheck cross> <stage1>} applies if all terms of at least one list hold. */
    private static boolean appliesToProfiles(String relation, List<String> profiles) {
        String withoutVersion = relation.replaceAll("\\([^)]*\\)", "");
        List<String> parts = Words.fields(withoutVersion, '<');
        List<String> lists = parts.subList(1, parts.size());
        Predicate<String> holds = term -> term.startsWith("!") != profiles.contains(term.replace("!", ""));
        return lists.isEmpty()
                || lists.stream()
                        .anyMatch(list -> Words.split(list, ">").stream().allMatch(holds));
    }

    /** {@code foo [amd64 arm64]} applies to the architectures listed, and {@code foo [!i386]} to all others. */
    private static boolean appliesToArchitecture(String relation, String architecture) {
        int open = relation.indexOf('[');
        if (open < 0) {
            return true;
        }
        List<String> named = Words.split(relation.substring(open + 1, Math.max(open + 1, relation.indexOf(']'))));
        boolean listed = ArchitectureList.covers(
                named.stream().map(name -> name.replace("!", "")).toList(), architecture);
        boolean negated = named.stream().allMatch(name -> name.startsWith("!"));
        return negated ? !listed : listed;
    }

    private static Relation parse(String text) {
        int open = text.indexOf('(');
        String name = (open < 0 ? text : text.substring(0, open)).strip();
        String constraint =
                open < 0 ? "" : text.substring(open + 1).replace(")", "").strip();
        int end = 0;
        while (end < constraint.length() && "<=>".indexOf(constraint.charAt(end)) >= 0) {
            end++;
        }
        int colon = name.indexOf(':');
        return new Relation(
                colon < 0 ? name : name.substring(0, colon),
                colon < 0 ? "" : name.substring(colon + 1),
                constraint.substring(0, end),
                constraint.substring(end).strip());
    }

    /** As libc6:i386 does, but not python3:any. */
    boolean namesArchitecture() {
        return !qualifier.isEmpty() && !qualifier.equals("any") && !qualifier.equals("native");
    }

    /** An unversioned Provides, given as an empty version, satisfies only an unversioned relation. */
    boolean accepts(String offered) {
        if (operator.isEmpty() || offered.isEmpty()) {
            return operator.isEmpty();
        }
        int order = DebianVersion.compare(offered, version);
        return switch (operator) {
            case "<<" -> order < 0;
            // The obsolete "<" and ">" include equality.
            case "<=", "<" -> order <= 0;
            case ">=", ">" -> order >= 0;
            case ">>" -> order > 0;
            default -> order == 0;
        };
    }

    @Override
    public String toString() {
        return name
                + (qualifier.isEmpty() ? "" : ":" + qualifier)
                + (operator.isEmpty() ? "" : " (" + operator + " " + version + ")");
    }
}
