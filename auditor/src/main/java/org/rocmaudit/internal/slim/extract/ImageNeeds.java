package org.rocmaudit.internal.slim.extract;

import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.judge.start.Account;
import org.rocmaudit.internal.judge.start.Command;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.NeededFiles;

/** What a new image needs because it keeps the input's configuration. */
final class ImageNeeds {
    private ImageNeeds() {}

    static void add(Subject image, NeededFiles needed) {
        Command.of(image).ifPresent(command -> addStartNeeds(command, needed));
        addImageConfigurationNeeds(image.surroundings(), needed);
    }

    private static void addStartNeeds(Command command, NeededFiles needed) {
        command.directories().forEach(needed::addDirectory);
        command.files().forEach(file -> needed.add(file.path()));
        // A launcher may also read the HOME that the runtime looks up.
        if (!command.account().equals(Account.ROOT) || command.files().size() > 1) {
            needed.add("/etc/passwd").add("/etc/group");
        }
    }

    /** The new image keeps the input's configuration, so it needs the command, user and directories named there. */
    private static void addImageConfigurationNeeds(Surroundings image, NeededFiles needed) {
        Launch launch = image.launch();
        if (launch == null) {
            return;
        }
        launch.volumes().forEach(needed::addDirectory);
        if (!launch.user().isEmpty()) {
            needed.add("/etc/passwd").add("/etc/group");
            Account.homeOf(launch.user(), tree).ifPresent(needed::addDirectory);
        }
        // An argument may be the program that a shell or an init starts, or a file that it reads.
        List<String> words = launch.command().stream()
                .flatMap(word -> Words.split(word).stream())
                .toList();
        for (int i = 0; i < words.size(); i++) {
            boolean mayBeCommand = i == 0
                    || Set.of("exec", "--", "-c").contains(words.get(i - 1))
                    || words.get(i - 1).endsWith("env");
            if (mayBeCommand || words.get(i).contains("/")) {
                Interpreters.placesOf(words.get(i), image).stream()
                        .filter(path -> tree.find(path).filter(Node::isFile).isPresent())
                        .findFirst()
                        .ifPresent(needed::add);
            }
        }
    }
}
