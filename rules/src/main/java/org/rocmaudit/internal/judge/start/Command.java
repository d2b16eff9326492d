package org.rocmaudit.internal.judge.start;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Once;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;

/**
 * An image's command, followed through plain launchers and scripts to its program. That takes only the files and the
 * user, so it is done before ld.so is simulated, which needs the variables that the launchers set.
 */
public final class Command {
    /** Ends the following of scripts that start each other in a circle. */
    private static final int MOST_LAUNCHERS = 32;

    private final Surroundings image;
    private final Launch launch;
    private final ProcessState process;
    private final Execve execve;
    private final List<EntryPoint> files = new ArrayList<>();
    private Startup.Kind kind = Startup.Kind.IDLE;
    private @Nullable EntryPoint program;
    private @Nullable StartFailure failure;
    private final Set<Node> followedScripts = new HashSet<>();
    private final Set<String> unreadScripts = new TreeSet<>();
    private final Set<String> variablesInDoubt = new TreeSet<>();
    private final Supplier<ScriptSurvey> survey = new Once<>(this::surveyScripts);
    private List<String> scriptArguments = List.of();

    /** The words or lines at which following has arrived. */
    private String unfollowed = "";

    /** The name of the last launcher, for messages. */
    private String launcher = "";

    private Command(Surroundings image, Launch launch) {
        this.image = image;
        this.launch = launch;
        process = new ProcessState(image, launch);
        execve = new Execve(process, new HashMap<>());
        try {
            follow();
        } catch (NotPlain unknown) {
            kind = Startup.Kind.SCRIPT;
            doubtGpuVariables();
        } catch (StartFailure certain) {
            failure = certain;
        }
    }

    /** Empty unless the subject is an image. */
    public static Optional<Command> of(Subject subject) {
        return Optional.ofNullable(subject.surroundings().launch())
                .filter(launch -> subject.kind() == SubjectKind.IMAGE)
                .map(launch -> new Command(subject.surroundings(), launch));
    }

    /** A variable that chooses the GPU keeps its value only if nothing that was not followed can give it another. */
    private void doubtGpuVariables() {
        ScriptSurvey survey = survey();
        UnfollowedSettings settings = new UnfollowedSettings(process.variables());
        settings.search(unfollowed);
        for (String path : survey.found()) {
            Node file = process.tree().find(path).orElseThrow();
            String text = file.facts().text();
            if (isTooLongToRead(file)) {
                unreadScripts.add(path);
            } else if (text != null && !followedScripts.contains(file)) {
                settings.search(text);
            }
        }
        variablesInDoubt.addAll(settings.inDoubt());
        unreadScripts.addAll(survey.unread());
        unreadScripts.removeIf(path -> Launchers.Group.HARMLESS.includes(PosixPath.name(path)));
        if (!unreadScripts.isEmpty()) {
            variablesInDoubt.add(GpuEnvironment.OVERRIDE);
        }
        process.variables().keySet().removeAll(variablesInDoubt);
    }

    private static boolean isTooLongToRead(Node file) {
        return file.entry().size() > FileFacts.LONGEST_SHELL_SCRIPT
                && file.facts().interpreterLine().stream()
                        .map(PosixPath::name)
                        .anyMatch(Launchers.Group.SHELL::includes);
    }

    /** Reads on where following ended. A script is taken to start its first argument, as exec "$@" does. */
    public ScriptSurvey survey() {
        return survey.get();
    }

    private ScriptSurvey surveyScripts() {
        Stream<String> handedOn = scriptArguments.stream()
                .limit(1)
                .flatMap(word -> process.placesOf(word).stream())
                .filter(path -> process.tree()
                        .find(path)
                        .flatMap(file -> file.facts().shellScript())
                        .isPresent());
        return new ScriptSurvey(
                image,
                launch,
                Stream.concat(files.stream().map(EntryPoint::path), handedOn).toList());
    }

    private void follow() throws StartFailure, NotPlain {
        process.become(launch.user(), /* keepsHome= */ true);
        List<String> words = launch.command();
        if (!words.isEmpty()
                && process.tree()
                        .find(process.directory())
                        .filter(node -> !node.isDirectory())
                        .isPresent()) {
            throw new StartFailure("its WorkingDir " + process.directory() + " is no directory", "correct WORKDIR");
        }
        for (int step = 0; !words.isEmpty(); step++) {
            unfollowed = String.join(" ", words);
            if (step == MOST_LAUNCHERS) {
                throw new NotPlain();
            }
            List<EntryPoint> started =
                    step == 0 ? execve.byRuntime(words.get(0)) : execve.byLauncher(launcher, words.get(0));
            files.addAll(started);
            program = started.get(0);
            List<String> arguments = words.subList(1, words.size());
            words = started.get(0).file().elf().isPresent()
                    ? afterProgram(started.get(0), arguments)
                    : afterScript(started, arguments);
        }
    }

    /** The command that a program goes on to start; no words if it is the last. */
    private List<String> afterProgram(EntryPoint file, List<String> arguments) throws StartFailure, NotPlain {
        String name = nameOf(file);
        launcher = name;
        List<String> syntax = Launchers.syntaxOf(name).orElse(null);
        if (syntax != null) {
            return afterLauncher(Launchers.parse(syntax, arguments));
        }
        if (Launchers.Group.SHELL.includes(name)) {
            return afterShell(new ShellOptions(file, process.tree()), arguments);
        }
        if (Launchers.Group.PYTHON.includes(name)) {
            List<String> operands = without("-[bBEiIOqsSu]+", arguments);
            if (!operands.isEmpty() && !operands.get(0).startsWith("-")) {
                String path = process.absolute(operands.get(0));
                readScript(operands.get(0), List.of(path, path + "/__main__.py", path + "/__main__.pyc"));
            }
            return nothingIfBare(operands);
        }
        if (Launchers.Group.INTERPRETER.includes(name)) {
            return nothingIfBare(without("-[il]+", arguments));
        }
        kind = Launchers.Group.IDLE.includes(name) ? Startup.Kind.IDLE : Startup.Kind.PROGRAM;
        return List.of();
    }

    private List<String> afterLauncher(Launchers.Request request) throws StartFailure, NotPlain {
        if (!request.user().isEmpty()) {
            if (process.account().user() != 0 || request.user().contains(ProcessState.UNKNOWN)) {
                throw new NotPlain();
            }
            process.become(request.user(), /* keepsHome= */ false);
        }
        process.variables().putAll(request.variables());
        return request.command();
    }

    private List<String> afterShell(ShellOptions options, List<String> arguments) throws StartFailure, NotPlain {
        List<String> operands = options.read(arguments);
        if (operands.isEmpty() || operands.get(0).matches("[-+].*")) {
            return nothingIfBare(without("-[il]+|--login|--norc|--noprofile", operands));
        }
        String name = operands.get(0);
        if (ShellOptions.takesText(arguments.subList(0, arguments.size() - operands.size()))) {
            // The word after the text is its $0.
            List<String> rest = operands.subList(Math.min(2, operands.size()), operands.size());
            return afterLines(name, operands.size() > 1 ? operands.get(1) : launcher, rest, options);
        }
        // bash also looks for a script in PATH.
        List<String> places = new ArrayList<>(List.of(process.absolute(name)));
        if (launcher.equals("bash")) {
            places.addAll(process.placesOf(name));
        }
        return afterLinesOf(readScript(name, places), operands.subList(1, operands.size()), options);
    }

    /** {@code started} has a script and its interpreters. Only a shell's script is followed. */
    private List<String> afterScript(List<EntryPoint> started, List<String> arguments) throws StartFailure, NotPlain {
        List<String> line = started.get(0).file().facts().interpreterLine();
        EntryPoint shell = started.get(started.size() - 1);
        launcher = nameOf(shell);
        int shellAt = line.size() > 1 && PosixPath.name(line.get(0)).equals("env") ? 1 : 0;
        // Linux passes the rest of the line as one argument, which a shell refuses if it has several words.
        if (!Launchers.Group.SHELL.includes(launcher) || started.size() != shellAt + 2 || line.size() > 2) {
            throw new NotPlain();
        }
        ShellOptions options = new ShellOptions(shell, process.tree());
        options.readAll(line.subList(shellAt + 1, line.size()));
        return afterLinesOf(started.get(0), arguments, options);
    }

    private List<String> afterLinesOf(EntryPoint script, List<String> arguments, ShellOptions options)
            throws StartFailure, NotPlain {
        String text = script.file().facts().shellScript().orElseThrow(NotPlain::new);
        followedScripts.add(script.file());
        return afterLines(text, script.path(), arguments, options);
    }

    private List<String> afterLines(String text, String path, List<String> arguments, ShellOptions options)
            throws StartFailure, NotPlain {
        scriptArguments = arguments;
        String argumentLine = "\n" + String.join(" ", arguments);
        unfollowed = text + argumentLine;
        // bash first runs the file that BASH_ENV names, and takes options from SHELLOPTS even as sh.
        if ((launcher.equals("bash") && process.variables().containsKey("BASH_ENV"))
                || process.variables().containsKey("SHELLOPTS")) {
            throw new NotPlain();
        }
        ShellScript script = new ShellScript(text, path, arguments, options, process);
        try {
            ShellScript.Ending ending = script.follow();
            if (!ending.isLast()) {
                files.addAll(execve.byLauncher(launcher, ending.command().get(0)));
                throw new NotPlain();
            }
            return ending.command();
        } finally {
            unfollowed = script.unread() + argumentLine;
        }
    }

    private EntryPoint readScript(String name, List<String> places) throws StartFailure, NotPlain {
        EntryPoint script = execve.script(launcher, name, places);
        files.add(script);
        program = script;
        return script;
    }

    /** An interpreter that is given nothing to run only waits for input. */
    private static List<String> nothingIfBare(List<String> operands) throws NotPlain {
        if (!operands.isEmpty()) {
            throw new NotPlain();
        }
        return List.of();
    }

    private static List<String> without(String leadingOption, List<String> arguments) {
        return arguments.stream().dropWhile(word -> word.matches(leadingOption)).toList();
    }

    /** The name by which it is called counts, since sh and env may be links to one program such as busybox. */
    private static String nameOf(EntryPoint file) {
        return PosixPath.name(file.path());
    }

    /** The image with the variables and working directory that its launchers leave. */
    public Surroundings surroundings() {
        return process.surroundings();
    }

    /** The launchers, scripts, interpreters and the program, as far as they were followed. */
    public List<EntryPoint> files() {
        return files;
    }

    /** Whether the file is the program, or a script on the way to it. */
    public boolean starts(Node file) {
        return files.stream()
                .anyMatch(step -> step.file().equals(file)
                        && (step.equals(program) || file.elf().isEmpty()));
    }

    /** The image's working directory, and each that a script changes to. */
    public List<String> directories() {
        return process.directories();
    }

    /** How a message names one of its files. */
    String describe(EntryPoint file) {
        return execve.roles().getOrDefault(file, "its command ") + file.path();
    }

    /** The interpreter at which following ended, if that is a Python which runs the application itself. */
    @Nullable
    EntryPoint python() {
        if (kind != Startup.Kind.SCRIPT
                || !Launchers.Group.PYTHON.includes(launcher)
                || (program != null && Launchers.Group.MANAGER.includes(nameOf(program)))) {
            return null;
        }
        return files.stream()
                .filter(file -> nameOf(file).equals(launcher))
                .reduce((first, last) -> last)
                .orElse(null);
    }

    /** The user of the program, whom a launcher such as gosu may have changed. */
    public Account account() {
        return process.account();
    }

    ScriptEffects scriptEffects() {
        return new ScriptEffects(
                process.hasRenewedLdCache(), List.copyOf(variablesInDoubt), List.copyOf(unreadScripts));
    }

    Startup.Kind kind() {
        return kind;
    }

    @Nullable
    EntryPoint program() {
        return program;
    }

    @Nullable
    StartFailure failure() {
        return failure;
    }
}
