package org.rocmaudit.internal.cli.manual;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.Locale;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.Version;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** A command's man page in roff. picocli's own generator writes AsciiDoc, which would bring JRuby into the build. */
final class ManPage {
    private final StringBuilder out = new StringBuilder();

    private ManPage() {}

    static String name(CommandSpec command) {
        return command.qualifiedName("-");
    }

    static String render(CommandSpec command, LocalDate date) {
        ManPage page = new ManPage();
        UsageMessageSpec usage = command.usageMessage();
        page.out.append(".TH " + name(command).toUpperCase(Locale.ROOT) + " 1 " + date + " \"rocm-audit "
                + Version.get() + "\"\n");
        page.put(".SH NAME", name(command) + " - " + String.join(" ", usage.header()));
        page.put(
                ".SH SYNOPSIS",
                new CommandLine.Help(command, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                        .synopsis(0)
                        .strip());
        page.put(".SH DESCRIPTION", String.join(" ", usage.description()));
        for (CommandLine subcommand : command.subcommands().values()) {
            CommandSpec spec = subcommand.getCommandSpec();
            page.item(name(spec) + "(1)", spec.usageMessage().header());
        }
        for (PositionalParamSpec parameter : command.positionalParameters()) {
            page.item(parameter.paramLabel(), parameter.description());
        }
        page.out.append(".SH OPTIONS\n");
        for (OptionSpec option : command.options()) {
            page.item(
                    String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : ""),
                    option.description());
        }
        page.out.append(".SH EXIT STATUS\n");
        command.root().usageMessage().exitCodeList().forEach(page::item);
        page.put(
                ".SH EXAMPLES\n.nf",
                Stream.of(usage.footer()).map(String::strip).collect(joining("\n")));
        page.put(".fi\n.SH SEE ALSO", "rocm-audit(1), dh_rocm_audit(1), and the manual in /usr/share/doc/rocm-audit");
        return page.out.toString();
    }

    private void item(String term, String... description) {
        put(".TP\n.B", term);
        put("", String.join(" ", description));
    }

    /** Writes a roff request, if any, and then text. The "\&" keeps a leading dot from making a line a request. */
    private void put(String request, String text) {
        out.append(request.isEmpty() ? "" : request + "\n");
        text.lines()
                .forEach(line -> out.append(
                        "\\&" + line.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq") + "\n"));
    }
}
