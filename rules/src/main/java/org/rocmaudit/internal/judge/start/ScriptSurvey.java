package org.rocmaudit.internal.judge.start;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.Words;

/**
 * The files that a command and its shell scripts name. {@link Command} stops at the first line whose effect is not
 * certain. This reads on, through every branch, since to keep a file too many does no harm.
 */
public final class ScriptSurvey {
    private static final String UNKNOWN = ProcessState.UNKNOWN;
    private static final int DEEPEST = 16;
    private static final int LONGEST_VALUE = 4096;
    private static final Set<String> BEFORE_COMMAND =
            Set.of("exec", "command", "time", "if", "then", "elif", "else", "while", "until", "do", "!", "{");
    private static final List<String> LOGIN_FILES = List.of("/etc/profile", "~/.bash_profile", "~/.profile");
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\(([^()]*+)\\)|`([^`]*+)`");
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w++)|\\$\\{(\\w*+)(?::?[-=]([^{}]*+)|[^{}]*+)}");
    private static final Pattern ALTERNATIVE = Pattern.compile("\\$\\{\\w++:?\\+((?:\\$\\{\\w++}|[^{}])*+)}");
    private static final Pattern ASSIGNMENT = Pattern.compile("([\\w-]++)=(.*)");

    private final Surroundings image;
    private final FileTree tree;
    private final Map<String, String> variables;
    private final Deque<String> directories = new ArrayDeque<>();
    private final Deque<String> scriptDirectories = new ArrayDeque<>();
    private final Set<Node> readScripts = new HashSet<>();
    private final Set<String> found = new LinkedHashSet<>();
    private final Set<String> pruned = new TreeSet<>();
    private final Set<String> unread = new TreeSet<>();
    private final Set<String> libraryPaths = new LinkedHashSet<>();

    private enum Use {
        STARTED,
        SOURCED,
        ARGUMENT
    }

    public ScriptSurvey(Surroundings image, Launch launch, List<String> started) {
        this.image = image;
        tree = image.tree();
        variables = new HashMap<>(image.variables());
        variables.putIfAbsent("PATH", Interpreters.searchPath(variables));
        Account.homeOf(launch.user().isEmpty() ? "0" : launch.user(), tree)
                .ifPresent(home -> variables.putIfAbsent("HOME", home));
        directories.add(launch.workingDirectory());
        read(String.join(" ", launch.command()));
        started.forEach(path -> take(path, Use.STARTED));
        if (variables.containsKey("BASH_ENV")) {
            lookUp(variables.get("BASH_ENV"), Use.SOURCED);
        }
    }

    private void read(String script) {
        String text = script.replaceAll("(?m)(^|\\s)#.*", " ").replace("\\\n", " ");
        // ${NAME:+word} is a branch too, and counts as its word.
        text = ALTERNATIVE.matcher(text).replaceAll("$1");
        Deque<String> statements = new ArrayDeque<>();
        for (int depth = 0; depth < DEEPEST; depth++) {
            text = SUBSTITUTION.matcher(text).replaceAll(inner -> {
                statements.add(requireNonNullElse(inner.group(1), inner.group(2)));
                return UNKNOWN;
            });
        }
        statements.addFirst(text);
        for (String statement :
                String.join("\n", statements).replaceAll("[\"']", "").split("[;&|()\n]", -1)) {
            readStatement(Words.split(VARIABLE.matcher(statement).replaceAll(this::valueOf), "<>"));
        }
    }

    private String valueOf(MatchResult variable) {
        String name = requireNonNullElse(variable.group(1), variable.group(2));
        return Matcher.quoteReplacement(variables.getOrDefault(name, requireNonNullElse(variable.group(3), UNKNOWN)));
    }

    private void readStatement(List<String> words) {
        int at = 0;
        while (at < words.size() && (BEFORE_COMMAND.contains(words.get(at)) || assign(words.get(at)))) {
            at++;
        }
        if (at < words.size()) {
            readCommand(words.get(at), words.subList(at + 1, words.size()));
        }
    }

    private void readCommand(String command, List<String> operands) {
        String name = PosixPath.name(command);
        if (command.equals("for") && operands.size() > 2) {
            assign(operands.get(0) + "=" + String.join(" ", operands.subList(2, operands.size())));
        } else if (command.equals("cd") && !operands.isEmpty()) {
            places(operands.get(0), Use.ARGUMENT).stream()
                    .filter(path -> tree.find(path).filter(Node::isDirectory).isPresent())
                    .findFirst()
                    .filter(path -> !directories.contains(path) && directories.size() < DEEPEST)
                    .ifPresent(directories::addFirst);
        } else if (!Launchers.Group.BUILTIN.includes(command) && !Launchers.Group.HARMLESS.includes(command)) {
            lookUp(command, Use.STARTED);
        }
        // Any operand of these may be the next command.
        boolean launches = Launchers.syntaxOf(name).isPresent() || Launchers.Group.SHELL.includes(name);
        String previous = command;
        for (String word : operands) {
            boolean mayBeCommand = launches || previous.equals("--");
            if (word.matches("-[a-z]*l[a-z]*|--login") && Launchers.Group.SHELL.includes(PosixPath.name(previous))) {
                LOGIN_FILES.forEach(file -> lookUp(file, Use.SOURCED));
            } else if ((previous.equals(".") || previous.equals("source")) && (launches || previous.equals(command))) {
                lookUp(word, Use.SOURCED);
            } else if (!assign(word)) {
                lookUp(word, mayBeCommand ? Use.STARTED : Use.ARGUMENT);
            }
            previous = word;
        }
    }

    /** Whether the word is NAME=VALUE or --option=VALUE. The value may name files, as that of LD_PRELOAD does. */
    private boolean assign(String word) {
        Matcher assignment = ASSIGNMENT.matcher(word);
        if (!assignment.matches()) {
            return false;
        }
        String value = assignment.group(2);
        variables.put(assignment.group(1), value.length() > LONGEST_VALUE ? UNKNOWN : value);
        Words.split(value, ":").forEach(part -> lookUp(part, Use.ARGUMENT));
        if (assignment.group(1).equals("LD_LIBRARY_PATH") && libraryPaths.size() < DEEPEST) {
            libraryPaths.add(Words.split(value, ":").stream()
                    .flatMap(part -> places(part, Use.ARGUMENT).stream())
                    .collect(Collectors.joining(":")));
        }
        return true;
    }

    private void lookUp(String word, Use use) {
        List<String> places = places(word, use);
        for (String place : places) {
            List<String> files = filesAt(place, use);
            if (!files.isEmpty()) {
                files.forEach(file -> take(file, use));
                return;
            }
        }
        if (use != Use.ARGUMENT) {
            places.stream()
                    .map(place -> tree.resolve(place).absent())
                    .filter(tree::wasPruned)
                    .forEach(pruned::add);
        }
    }

    private List<String> places(String word, Use use) {
        String path = word.startsWith("~/") ? variables.getOrDefault("HOME", "/root") + word.substring(1) : word;
        if (path.contains(UNKNOWN)) {
            // What a script works out at the start of a path is mostly its own directory.
            String rest = path.substring(path.lastIndexOf(UNKNOWN) + 1);
            boolean isBelow = rest.startsWith("/") && !scriptDirectories.isEmpty();
            return isBelow ? List.of(scriptDirectories.getFirst() + rest) : List.of();
        }
        if (path.startsWith("/")) {
            return List.of(path);
        }
        List<String> places = new ArrayList<>();
        if (use != Use.ARGUMENT && !path.contains("/") && !path.contains("*")) {
            Words.split(variables.getOrDefault("PATH", ""), ":").stream()
                    .filter(directory -> directory.startsWith("/"))
                    .forEach(directory -> places.add(PosixPath.join(directory, path)));
            places.addAll(Interpreters.placesOf(path, image));
        }
        directories.forEach(directory -> places.add(PosixPath.join(directory, path)));
        return places;
    }

    /** A pattern counts only for what is run, as in a loop over /etc/profile.d/*.sh, and not in "rm /tmp/*". */
    private List<String> filesAt(String place, Use use) {
        String directory = PosixPath.parent(place);
        Stream<String> paths = use == Use.ARGUMENT || !place.contains("*")
                ? Stream.of(place)
                : tree.childrenOf(directory).stream()
                        .map(Node::name)
                        .filter(new Glob(PosixPath.name(place))::matches)
                        .map(name -> PosixPath.join(directory, name));
        return paths.filter(path -> tree.find(path).filter(Node::isFile).isPresent())
                .toList();
    }

    private void take(String path, Use use) {
        found.add(path);
        Node file = tree.find(path).orElseThrow();
        if (use == Use.ARGUMENT || !readScripts.add(file)) {
            return;
        }
        // Of another language's script, only the #! line is known.
        String text = file.facts()
                .shellScript()
                .orElse(file.facts().interpreterLine().isEmpty() ? file.facts().text() : null);
        if (text != null && scriptDirectories.size() < DEEPEST) {
            scriptDirectories.push(file.parent().path());
            read(text);
            scriptDirectories.pop();
        } else if (use == Use.SOURCED) {
            unread.add(path);
        }
    }

    public Set<String> found() {
        return found;
    }

    /** The values that LD_LIBRARY_PATH gets in any branch. */
    public Set<String> libraryPaths() {
        return libraryPaths;
    }

    /** The first working directory, and some that a script changes to. */
    public Collection<String> directories() {
        return directories;
    }

    /** What would be started or sourced, had --without not removed it. */
    public Set<String> pruned() {
        return pruned;
    }

    /** The sourced files whose text is not known. */
    public Set<String> unread() {
        return unread;
    }
}
