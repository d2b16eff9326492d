package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.start.Account;
import org.rocmaudit.internal.judge.start.Command;
import org.rocmaudit.internal.judge.start.ScriptSurvey;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** What a new image needs because it keeps the input's configuration. */
final class ImageNeeds {
    private final Subject image;
    private final Judge judge;
    private final NeededFiles needed;
    private final Set<String> pruned = new TreeSet<>();
    private final Set<String> unread = new TreeSet<>();

    ImageNeeds(Subject image, Judge judge, NeededFiles needed) {
        this.image = image;
        this.judge = judge;
        this.needed = needed;
    }

    /** Adds the files, and returns the faults: one for each that --without has removed. */
    List<String> add(List<String> notes) {
        Launch launch = image.surroundings().launch();
        if (launch == null) {
            return List.of();
        }
        launch.volumes().forEach(needed::addDirectory);
        if (!launch.user().isEmpty()) {
            addAccounts();
            Account.homeOf(launch.user(), image.tree()).ifPresent(needed::addDirectory);
        }
        addProcess(launch);
        addProcess(launch.running(launch.healthCheck()));
        if (!unread.isEmpty()) {
            notes.add("did not read " + Words.firstFew(unread)
                    + ", which a script sources; give what that uses with --keep");
        }
        return pruned.stream()
                .map(path -> path + ": is used by the image's command or health check (removed by "
                        + image.tree().removals().get(path) + ")")
                .toList();
    }

    private void addProcess(Launch launch) {
        Surroundings start =
                image.surroundings().startedWith(image.surroundings().variables(), launch);
        Command command = Command.of(image.in(start)).orElse(null);
        if (command == null) {
            return;
        }
        ScriptSurvey survey = command.survey();
        command.directories().forEach(needed::addDirectory);
        survey.directories().forEach(needed::addDirectory);
        survey.found().forEach(needed::add);
        if (judge.system().hasEntryPoints()) {
            addUnderVariablesOfScripts(command.surroundings(), launch, survey);
        }
        pruned.addAll(survey.pruned());
        unread.addAll(survey.unread());
        // A script may replace LD_PRELOAD, but its shell starts with the image's own.
        String preloads = preloadsOf(start) + " " + preloadsOf(command.surroundings());
        for (String library : Words.split(preloads, ":")) {
            for (EntryPoint file : command.files()) {
                file.file().elf().ifPresent(elf -> needed.addLibrary(library, elf.abi()));
            }
        }
        // A launcher may also read the HOME that the runtime looks up.
        if (!command.account().equals(Account.ROOT) || command.files().size() > 1) {
            addAccounts();
        }
    }

    /** Entry points are judged with the image's own variables, which its start script may change. */
    private void addUnderVariablesOfScripts(Surroundings started, Launch launch, ScriptSurvey survey) {
        Set<Map<String, String>> environments = new LinkedHashSet<>(List.of(started.variables()));
        for (String libraryPath : survey.libraryPaths()) {
            Map<String, String> variables = new HashMap<>(started.variables());
            variables.put("LD_LIBRARY_PATH", libraryPath);
            environments.add(variables);
        }
        environments.remove(judge.system().surroundings().variables());
        List<String> files = new ArrayList<>(survey.found());
        files.addAll(judge.system().loading().entryPaths());
        Policy policy = judge.audit().policy();
        for (Map<String, String> variables : environments) {
            Surroundings process = started.startedWith(variables, requireNonNullElse(started.launch(), launch));
            needed.addAsSeenIn(new SystemView(process, policy.table(), policy.host(), List.of()), files);
        }
    }

    private static String preloadsOf(Surroundings process) {
        return process.variables().getOrDefault("LD_PRELOAD", "");
    }

    private void addAccounts() {
        needed.add("/etc/passwd").add("/etc/group");
    }
}
