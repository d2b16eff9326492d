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
    public static final Account ROOT = new Account("root", 0, Set.of(0));
    static final int READ = 4;
    static final int EXECUTE = 1;

    private static final int SET_USER = 04000;

    /** The set-group-ID bit counts only together with the group's execute bit. */
    private static final int SET_GROUP = 02010;

    // The columns of /etc/passwd and /etc/group. Both begin with the name and have the number third.
    private static final int NAME = 0;
    private static final int NUMBER = 2;
    private static final int PASSWD_GROUP = 3;
    private static final int PASSWD_HOME = 5;
    private static final int GROUP_MEMBERS = 3;

    /**
     * Looks up an image's USER, which is USER or USER:GROUP. A name must be in /etc/passwd or /etc/group, and a number
     * need not be. If those files were not read, root is assumed, so that no access is wrongly denied.
     */
    static Account of(String written, FileTree tree) throws StartFailure {
        boolean unread = Stream.of("/etc", "/etc/passwd", "/etc/group")
                .flatMap(path -> tree.find(path).stream())
                .anyMatch(file -> file.isFile() && file.facts().text() == null);
        if (written.isEmpty() || unread) {
            return ROOT;
        }
        List<String> parts = Words.fields(written, ':');
        String user = parts.get(0).isEmpty() ? "0" : parts.get(0);
        String group = parts.size() > 1 ? parts.get(1) : "";
        Set<Integer> groups = group.isEmpty() ? groupsOf(user, tree) : Set.of(idOf("group", group, "/etc/group", tree));
        return new Account(user, idOf("user", user, "/etc/passwd", tree), groups);
    }

    /** The user's primary group, and those that list the user as a member. A user without an entry is in group 0. */
    private static Set<Integer> groupsOf(String user, FileTree tree) {
        List<String> entry = find(user, "/etc/passwd", tree).orElse(null);
        if (entry == null) {
            return Set.of(0);
        }
        Set<Integer> groups = new HashSet<>();
        groups.add(parseId(entry.get(PASSWD_GROUP)).orElse(0));
        for (List<String> group : rows("/etc/group", tree).toList()) {
            if (Words.split(group.get(GROUP_MEMBERS), ",").contains(entry.get(NAME))) {
                parseId(group.get(NUMBER)).ifPresent(groups::add);
            }
        }
        return groups;
    }

    public static Optional<String> homeOf(String written, FileTree tree) {
        return find(Words.fields(written, ':').get(0), "/etc/passwd", tree)
                .filter(fields -> fields.size() > PASSWD_HOME)
                .map(fields -> fields.get(PASSWD_HOME));
    }

    private static int idOf(String kind, String name, String file, FileTree tree) throws StartFailure {
        return find(name, file, tree)
                .flatMap(fields -> parseId(fields.get(NUMBER)))
                .or(() -> parseId(name))
                .orElseThrow(() -> new StartFailure(
                        "its " + kind + " " + name + " is not in " + file,
                        "add it with useradd or groupadd, or give USER a number"));
    }

    private static Optional<List<String>> find(String name, String file, FileTree tree) {
        return rows(file, tree)
                .filter(fields ->
                        fields.get(NAME).equals(name) || fields.get(NUMBER).equals(name))
                .findFirst();
    }

    private static Stream<List<String>> rows(String file, FileTree tree) {
        // The added colons give even a short line four columns.
        return tree.text(file).orElse("").lines().map(line -> Words.fields(line.strip() + ":::", ':'));
    }

    private static Optional<Integer> parseId(String text) {
        return text.matches("[0-9]{1,10}") ? Optional.of((int) Long.parseLong(text)) : Optional.empty();
    }

    /**
     * What denies this account access to a file: the topmost directory that it may not enter, or else the file itself.
     * The mode of a symbolic link does not count.
     */
    Optional<Node> barrierTo(Node file, int access) {
        Node barrier = file.isSymlink() || may(file, file.isDirectory() ? EXECUTE : access) ? null : file;
        for (Node above = file.parent(); !above.isRoot(); above = above.parent()) {
            if (!may(above, EXECUTE)) {
                barrier = above;
            }
        }
        return Optional.ofNullable(barrier);
    }

    /** Whether starting the program gives another user or group, which puts ld.so into its secure mode. */
    boolean isChangedBy(Node program) {
        Entry entry = program.entry();
        int mode = entry.mode() == Entry.NO_MODE ? 0 : entry.mode();
        return ((mode & SET_USER) != 0 && entry.metadata().user() != user)
                || ((mode & SET_GROUP) == SET_GROUP
                        && !groups.contains(entry.metadata().group()));
    }

    private boolean may(Node node, int access) {
        Entry entry = node.entry();
        if (entry.mode() == Entry.NO_MODE || user == 0) {
            return access == READ || node.isDirectory() || !entry.lacksExecuteBit();
        }
        if (entry.metadata().user() == user) {
            return (entry.mode() >> 6 & access) != 0;
        }
        int shift = groups.contains(entry.metadata().group()) ? 3 : 0;
        return (entry.mode() >> shift & access) != 0;
    }

    String describeBarrier(Node barrier, Node file) {
        Entry entry = barrier.entry();
        return (barrier.equals(file) ? "it" : barrier.path()) + " has mode 0" + Integer.toOctalString(entry.mode())
                + " and belongs to " + Integer.toUnsignedString(entry.metadata().user()) + ":"
                + Integer.toUnsignedString(entry.metadata().group());
    }
}
