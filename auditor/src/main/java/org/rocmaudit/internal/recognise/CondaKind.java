package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.read.Content;

/** A conda package, as a tree: a .conda zip with its files in one member, or the older tarball. */
final class CondaKind {
    private static final Predicate<String> FILES =
            Pattern.compile("/pkg-[^/]+\\.tar\\.zst").asMatchPredicate();

    private CondaKind() {}

    static boolean recognises(Source.Folder folder, Opening opening) {
        return folder.form() == Source.Form.TAR
                ? folder.has("/info/index.json"::equals)
                        && (opening.name().place().endsWith(".tar.bz2") || folder.has("/info/paths.json"::equals))
                : folder.form() == Source.Form.ZIP
                        && opening.name().place().endsWith(".conda")
                        && !folder.has(CondaKind::isStray);
    }

    private static boolean isStray(String path) {
        return !FILES.test(path) && !path.matches("/(metadata\\.json|info-[^/]+\\.tar\\.zst)");
    }

    static List<Content> read(Source.Folder folder, Opening opening) throws IOException {
        if (folder.form() == Source.Form.TAR) {
            return opening.loose(SubjectKind.TREE, folder.entries());
        }
        List<String> members =
                folder.entries().stream().map(Entry::path).filter(FILES).toList();
        if (members.size() != 1) {
            throw new BadInputException(
                    "a .conda package needs one pkg-*.tar.zst member, and this has " + members.size());
        }
        return folder.members()
                .open(
                        members.get(0),
                        opening.member("").asTree().replayedBy(opening.again().member(members.get(0))));
    }
}
