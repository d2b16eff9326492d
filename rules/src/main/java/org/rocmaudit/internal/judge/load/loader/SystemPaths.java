package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Abi;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.HostArchitecture;

/** What one architecture's ld.so has built in: its default directories, and the values of $LIB and $PLATFORM. */
record SystemPaths(
        List<String> defaults, String lib, @Nullable String platform) {
    /** Debian's multiarch layout, unless the tree has its C library in lib64, as Fedora does. */
    static SystemPaths of(Abi abi, FileTree tree, SubjectKind kind) {
        HostArchitecture architecture = HostArchitecture.of(abi).orElse(null);
        String platform = architecture == null ? null : architecture.platform();
        boolean usesLib64 = tree.find("/lib64/libc.so.6")
                .or(() -> tree.find("/usr/lib64/libc.so.6"))
                .flatMap(Node::elf)
                .filter(libc -> libc.abi().equals(abi))
                .isPresent();
        if (usesLib64) {
            return new SystemPaths(List.of("/lib64", "/usr/lib64"), "lib64", platform);
        }
        List<String> defaults = new ArrayList<>();
        String lib = architecture == null ? "lib" : "lib/" + architecture.triplet();
        if (architecture != null) {
            defaults.addAll(List.of("/" + lib, "/usr/" + lib));
        }
        // The lib directory of a tree whose place is unknown is a prefix's, not the system's.
        if (tree.isAnchored()) {
            defaults.add("/lib");
        }
        defaults.add("/usr/lib");
        // A tree or layer without a C library may be meant for either layout.
        boolean mayBeForLib64 = (kind == SubjectKind.TREE || kind == SubjectKind.LAYER)
                && abi.bits() == 64
                && tree.isAnchored()
                && defaults.stream()
                        .allMatch(
                                directory -> tree.find(directory + "/libc.so.6").isEmpty());
        if (mayBeForLib64) {
            for (String directory : List.of("/lib64", "/usr/lib64")) {
                if (tree.find(directory).isPresent()) {
                    defaults.add(directory);
                }
            }
        }
        return new SystemPaths(defaults, lib, platform);
    }

    /** Replaces $ORIGIN, $LIB and $PLATFORM. A token without a value discards the element. */
    Optional<String> expand(String element, String origin) {
        if (element.indexOf('$') < 0) {
            return Optional.of(element);
        }
        // The usual case needs no regular expression.
        if (element.startsWith("$ORIGIN/") && element.lastIndexOf('$') == 0) {
            return Optional.of(origin + element.substring("$ORIGIN".length()));
        }
        Matcher token = Tokens.PATTERN.matcher(element);
        StringBuilder expanded = new StringBuilder();
        while (token.find()) {
            String value =
                    switch (requireNonNullElse(token.group(1), token.group(2))) {
                        case "ORIGIN" -> origin;
                        case "LIB" -> lib;
                        default -> platform;
                    };
            if (value == null) {
                return Optional.empty();
            }
            token.appendReplacement(expanded, Matcher.quoteReplacement(value));
        }
        return Optional.of(token.appendTail(expanded).toString());
    }

    boolean isUnderDefault(String path) {
        return defaults.stream().anyMatch(directory -> path.startsWith(directory + "/"));
    }

    /** A holder class, so that the pattern is compiled only if it is needed. */
    private static final class Tokens {
        static final Pattern PATTERN =
                Pattern.compile("\\$(?:\\{(ORIGIN|LIB|PLATFORM)\\}|(ORIGIN|LIB|PLATFORM)(?!\\w))");
    }
}
