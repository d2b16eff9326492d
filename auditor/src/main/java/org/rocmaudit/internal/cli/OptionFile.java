package org.rocmaudit.internal.cli;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;

/** A file of options, one on each line. The lines below a heading such as [check] are for that command alone. */
record OptionFile(String name, List<Setting> settings) {
    static final String USUAL_NAME = "rocm-audit.conf";

    private static final Pattern HEADING = Pattern.compile("\\[\\h*(\\S+?)\\h*]");
    /** Matches "name = value", "name: value", "--name value" and a bare "name". */
    private static final Pattern SETTING = Pattern.compile("(?:--)?(\\w[\\w-]*)(?:\\h*[=:]\\h*|\\h+|$)(.*)");

    /**
     * One line of the file.
     *
     * @param place the file's name and the line's number, as in "rocm-audit.conf:3"
     * @param command null above the first heading
     * @param value empty where the line has none
     */
    record Setting(String place, @Nullable String command, String option, String value) {
        UsageException fault(String cause) {
            return new UsageException(place + ": " + cause);
        }
    }

    /** Finds rocm-audit.conf. The one in debian/ comes first, so that the packager's file wins over upstream's. */
    static Optional<String> usual(Path workingDirectory) {
        List<Path> directories = new ArrayList<>();
        SourcePackage.around(workingDirectory).ifPresent(top -> directories.add(top.resolve("debian")));
        directories.add(workingDirectory);
        return directories.stream()
                .map(directory -> directory.resolve(USUAL_NAME))
                .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                .map(file -> workingDirectory.relativize(file).toString())
                .findFirst();
    }

    static OptionFile parse(String name, String text, Set<String> commands) {
        List<Setting> settings = new ArrayList<>();
        String command = null;
        int number = 0;
        for (String whole : text.lines().toList()) {
            String place = name + ":" + ++number;
            String line = withoutCommentAndBlanks(whole);
            Matcher heading = HEADING.matcher(line);
            Matcher setting = SETTING.matcher(line);
            if (heading.matches()) {
                command = heading.group(1).toLowerCase(Locale.ROOT);
                if (!commands.contains(command)) {
                    throw new UsageException(place + ": "
                            + Spelling.unknown("command", command, commands).getMessage());
                }
            } else if (setting.matches()) {
                String option = "--" + setting.group(1).toLowerCase(Locale.ROOT).replace('_', '-');
                String unquoted = setting.group(2).replaceFirst("^([\"'])(.*)\\1$", "$2");
                settings.add(new Setting(place, command, option, unquoted));
            } else if (!line.isEmpty()) {
                throw new UsageException(place + ": expected 'OPTION = VALUE' or '[COMMAND]'");
            }
        }
        return new OptionFile(name, settings);
    }

    /** Also drops a byte order mark, and the Ctrl-Z with which DOS ends a file. */
    private static String withoutCommentAndBlanks(String line) {
        return line.replace("\ufeff", "").replaceFirst("(^|\\h)#.*", "").replaceAll("^\\h+|[\\h\\x1a]+$", "");
    }
}
