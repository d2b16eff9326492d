package org.rocmaudit.internal.judge.start;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** The user, variables and working directory that each launcher hands on to what it starts. */
final class ProcessState {
    /** Stands in a word for what only the running container knows, such as a variable that the image does not set. */
    static final String UNKNOWN = "\0";

    private final Surroundings image;
    private final Launch launch;
    private final Map<String, String> variables;
    private final List<String> directories = new ArrayList<>();
    private Account account = Account.ROOT;
    private boolean hasRenewedLdCache;

    ProcessState(Surroundings image, Launch launch) {
        this.image = image;
        this.launch = launch;
        variables = new TreeMap<>(image.variables());
        directories.add(launch.workingDirectory());
    }

    FileTree tree() {
        return image.tree();
    }

    Account account() {
        return account;
    }

    /** gosu and su-exec always set HOME, and a runtime does unless the image has. Runtimes differ for a user without an entry. */
    void become(String user, boolean keepsHome) throws StartFailure {
        account = Account.of(user, tree());
        if (!keepsHome || variables.getOrDefault("HOME", "").isEmpty()) {
            variables.put(
                    "HOME", Account.homeOf(user.isEmpty() ? "0" : user, tree()).orElse(UNKNOWN));
        }
    }

    /** Takes note of a command that is certain to run. With any option but -v, ldconfig may leave the cache alone. */
    void noteCommand(List<String> words) {
        hasRenewedLdCache |= PosixPath.name(words.get(0)).equals("ldconfig")
                && account.user() == 0
                && words.stream().skip(1).allMatch(word -> word.matches("-v|--verbose|/.*"))
                && placesOf(words.get(0)).stream()
                        .anyMatch(path -> tree().find(path).isPresent());
    }

    boolean hasRenewedLdCache() {
        return hasRenewedLdCache;
    }

    /** The exported variables, which the caller may change. */
    Map<String, String> variables() {
        return variables;
    }

    /** Each working directory so far. */
    List<String> directories() {
        return directories;
    }

    String directory() {
        return directories.get(directories.size() - 1);
    }

    /** A directory that is absent may be mounted, and a shell goes on without it. */
    void enter(String path) throws NotPlain {
        String target = PosixPath.clean(absolute(path));
        Node node = tree().find(target).filter(Node::isDirectory).orElseThrow(NotPlain::new);
        if (path.contains(UNKNOWN)
                || (!node.isRoot() && account.barrierTo(node, Account.EXECUTE).isPresent())) {
            throw new NotPlain();
        }
        directories.add(target);
    }

    String absolute(String path) {
        return path.startsWith("/") ? path : PosixPath.join(directory(), path);
    }

    /** Where execvp would look for a command now. */
    List<String> placesOf(String command) {
        return Interpreters.placesOf(command, with(variables));
    }

    /** Whether the image cannot show what lies at a path, as in a volume. */
    boolean isUnknown(String path) {
        return path.contains(UNKNOWN)
                || launch.volumes().stream()
                        .anyMatch(volume -> PosixPath.clean(path).startsWith(PosixPath.join(volume, "")));
    }

    /**
     * The image as the process sees it now. Only the known entries of a list count, or else the image's own value. In a
     * GPU's variable, what nobody has set is empty, as in a plain "docker run": to leave it out would give a false yes.
     */
    Surroundings surroundings() {
        Map<String, String> known = new TreeMap<>();
        variables.forEach((name, value) -> {
            String knownPart = Words.fields(value, ':').stream()
                    .filter(entry -> !entry.contains(UNKNOWN))
                    .collect(Collectors.joining(":"));
            if (GpuEnvironment.knows(name)) {
                known.put(name, value.replace(UNKNOWN, ""));
            } else if (value.isEmpty() || !knownPart.isEmpty()) {
                known.put(name, knownPart);
            } else if (image.variables().containsKey(name)) {
                known.put(name, image.variables().get(name));
            }
        });
        return with(known);
    }

    private Surroundings with(Map<String, String> environment) {
        return image.startedWith(
                environment,
                new Launch(launch.command(), launch.healthCheck(), launch.user(), directory(), launch.volumes()));
    }
}
