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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;

/** A file of options, one on each line. The lines below a heading such as [check] are for that command alone. */
record OptionFile(String name, List<Setting> settings) {
    static final String USUAL_NAME = "rocm-audit.conf";

    private static final Pattern HEADING = Pattern.compile("\\[\\h*(\\S+?)\\h*]");
    private static final Pattern SETTING = Pattern.compile("(?:--)?(\\w[\\w-]*)(?:\\h*[=:]\\h*|\\h+|$)(.*)");

    /** One line. Its command is null above the first heading, and its value is empty where it has none. */
    record Setting(String place, @Nullable String command, String option, String value) {
        UsageException fault(String cause) {
            return new UsageException(place + ": " + cause);
        }
    }

    /** The packager's file comes first, so that one which upstream ships cannot hide it. */
    static Optional<String> usual(Path workingDirectory) {
        return Stream.concat(
                        SourcePackage.around(workingDirectory).map(top -> top.resolve("debian")).stream(),
                        Stream.of(workingDirectory))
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
            String line =
                    whole.replace("\ufeff", "").replaceFirst("(^|\\h)#.*", "").replaceAll("^\\h+|[\\h\\x1a]+$", "");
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
                settings.add(
                        new Setting(place, command, option, setting.group(2).replaceFirst("^([\"'])(.*)\\1$", "$2")));
            } else if (!line.isEmpty()) {
                throw new UsageException(place + ": expected 'OPTION = VALUE' or '[COMMAND]'");
            }
        }
        return new OptionFile(name, settings);
    }
}
