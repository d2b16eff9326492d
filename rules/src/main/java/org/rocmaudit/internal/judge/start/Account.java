package org.rocmaudit.internal.judge.start;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.text.Words;

/** The user and groups under which a container's command runs, as runc looks them up. */
public record Account(String name, int user, Set<Integer> groups) {
    static final Account ROOT = new Account("root", 0, Set.of(0));
    static final int READ = 4;
    static final int EXECUTE = 1;

    private static final int NUMBER = 2;
    private static final int MEMBERS = 3;
    private static final int HOME = 5;

    /** A number needs no entry, and a name does. Where the lists were left unread, nothing is held against the user. */
    static Account of(String written, FileTree tree) throws StartFailure {
        boolean unread = Stream.of("/etc", "/etc/passwd", "/etc/group")
                .flatMap(path -> tree.find(path).stream())
                .anyMatch(file -> file.isFile() && file.facts().text() == null);
        if (written.isEmpty() || unread) {
            return ROOT;
        }
        List<String> parts = Words.fields(written, ':');
        String user = parts.get(0).isEmpty() ? "0" : parts.get(0);
        Optional<List<String>> entry = find(user, "/etc/passwd", tree);
        Set<Integer> groups = new HashSet<>();
        if (parts.size() > 1 && !parts.get(1).isEmpty()) {
            groups.add(number(parts.get(1), find(parts.get(1), "/etc/group", tree), "its group ", "/etc/group"));
        } else {
            groups.add(entry.flatMap(fields -> parse(fields.get(MEMBERS))).orElse(0));
            entry.ifPresent(own -> rows("/etc/group", tree)
                    .filter(group -> Words.split(group.get(MEMBERS), ",").contains(own.get(0)))
                    .forEach(group -> parse(group.get(NUMBER)).ifPresent(groups::add)));
        }
        return new Account(user, number(user, entry, "its user ", "/etc/passwd"), groups);
    }

    public static Optional<String> homeOf(String written, FileTree tree) {
        return find(Words.fields(written, ':').get(0), "/etc/passwd", tree)
                .filter(fields -> fields.size() > HOME)
                .map(fields -> fields.get(HOME));
    }

    private static int number(String name, Optional<List<String>> entry, String what, String file) throws StartFailure {
        return entry.flatMap(fields -> parse(fields.get(NUMBER)))
                .or(() -> parse(name))
                .orElseThrow(() -> new StartFailure(
                        what + name + " is not in " + file, "add it with useradd or groupadd, or give USER a number"));
    }

    private static Optional<List<String>> find(String name, String file, FileTree tree) {
        return rows(file, tree)
                .filter(fields ->
                        fields.get(0).equals(name) || fields.get(NUMBER).equals(name))
                .findFirst();
    }

    private static Stream<List<String>> rows(String file, FileTree tree) {
        return tree.text(file).orElse("").lines().map(line -> Words.fields(line.strip() + ":::", ':'));
    }

    private static Optional<Integer> parse(String text) {
        return text.matches("[0-9]{1,10}") ? Optional.of((int) Long.parseLong(text)) : Optional.empty();
    }

    /** The file, or the topmost directory above it, that denies this access. Of a link, only the way to it counts. */
    Optional<Node> barrierTo(Node file, int access) {
        Node barrier = file.isSymlink() || may(file, file.isDirectory() ? EXECUTE : access) ? null : file;
        for (Node above = file.parent(); !above.isRoot(); above = above.parent()) {
            barrier = may(above, EXECUTE) ? barrier : above;
        }
        return Optional.ofNullable(barrier);
    }

    private boolean may(Node node, int access) {
        Entry entry = node.entry();
        if (entry.mode() == Entry.NO_MODE || user == 0) {
            return access == READ || node.isDirectory() || !entry.lacksExecuteBit();
        }
        int shift =
                entry.owner().user() == user ? 6 : groups.contains(entry.owner().group()) ? 3 : 0;
        return (entry.mode() >> shift & access) != 0;
    }

    String describeBarrier(Node barrier, Node file) {
        Entry entry = barrier.entry();
        return (barrier.equals(file) ? "it" : barrier.path()) + " has mode 0" + Integer.toOctalString(entry.mode())
                + " and belongs to " + Integer.toUnsignedString(entry.owner().user()) + ":"
                + Integer.toUnsignedString(entry.owner().group());
    }
}
