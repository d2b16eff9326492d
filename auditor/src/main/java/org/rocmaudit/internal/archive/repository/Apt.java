package org.rocmaudit.internal.archive.repository;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.ControlParser;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.support.http.HttpSettings;
import org.rocmaudit.internal.support.process.Tool;

/**
 * Runs this system's apt programs, which know the configured sources, keys, pins, proxies and logins.
 *
 * @param options the arguments that every program gets first
 */
record Apt(Map<String, String> environment, List<String> options) {
    static final String HELPER = "/usr/lib/apt/apt-helper";

    static Apt of(Map<String, String> environment) {
        if (Tool.find("apt-get", environment).isEmpty()) {
            throw new UsageException("this system has no apt; name a mirror");
        }
        Map<String, String> inEnglish = new HashMap<>(environment);
        inEnglish.put("LC_ALL", "C.UTF-8");
        inEnglish.remove("LANGUAGE");
        return new Apt(inEnglish, List.of());
    }

    /** Each setting is NAME=VALUE. */
    Apt with(String... settings) {
        return new Apt(
                environment,
                Stream.concat(options.stream(), Stream.of(settings).flatMap(setting -> Stream.of("-o", setting)))
                        .toList());
    }

    /** Keeps apt's cache in the folder. Installed versions are hidden from it, as no source may have them. */
    Apt withCacheIn(TempFiles.Folder folder) {
        return with(
                "Dir::State::status=/dev/null",
                "Dir::Cache::pkgcache=" + folder.resolve("pkgcache.bin"),
                "Dir::Cache::srcpkgcache=");
    }

    /** An apt that starts with no lists, and keeps those of an update in the folder. The system's stay as they are. */
    Apt withListsIn(TempFiles.Folder folder) throws IOException {
        // As root, apt downloads under a user of its own.
        Files.setAttribute(folder.resolve(""), "unix:mode", 0755);
        return withCacheIn(folder).with("Dir::State::Lists=" + Files.createDirectory(folder.resolve("lists")));
    }

    /** Fetches the Release files, and the indexes of the given kinds, such as deb::Packages. Returns apt's complaints. */
    String update(TempFiles.Folder folder, Trust trust, HttpSettings http, Set<String> kinds) throws IOException {
        List<String> settings = new ArrayList<>(List.of(
                "Acquire::Retries=" + Math.min(1, http.retries()),
                "Acquire::http::Timeout=" + http.timeout().toSeconds()));
        if (trust.allowExpired()) {
            settings.add("Acquire::Check-Valid-Until=false");
        }
        if (trust.allowUnsigned()) {
            settings.add("Acquire::AllowInsecureRepositories=true");
        }
        if (!trust.keyrings().isEmpty()) {
            settings.add("Dir::Etc::Trusted="
                    + Files.write(folder.resolve("given.gpg"), SignatureCheck.joinKeyrings(trust.keyrings())));
        }
        text("apt-get", "indextargets", "--no-release-info", "--format", "$(TARGET_OF)::$(CREATED_BY)")
                .lines()
                .distinct()
                .filter(kind -> !kinds.contains(kind))
                .forEach(kind -> settings.add("Acquire::IndexTargets::" + kind + "::DefaultEnabled=false"));
        // The system's update hooks are meant for its own lists, and must not run.
        Path noHooks = Files.writeString(folder.resolve("apt.conf"), "#clear APT::Update;\n");
        return with(settings.toArray(String[]::new))
                .attempt(folder.resolve("log"), "apt-get", "-c", noHooks.toString(), "update")
                .output();
    }

    /** Runs a program into the file {@code output}. The result's text is apt's errors and warnings, on one line. */
    Tool.Result attempt(Path output, String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Tool.find(program, environment).map(Path::toString).orElse(program));
        command.addAll(options);
        command.addAll(List.of(arguments));
        Tool.Result result = Tool.runInto(output, command, environment);

        return new Tool.Result(
                result.status(),
                result.output()
                        .lines()
                        .filter(line -> line.matches("[EW]: .*") && !line.contains("unsandboxed"))
                        // The mail address of a key would be taken for the end of a login.
                        .map(line -> line.replaceFirst("(SIG [0-9A-F]{16}) .*", "$1"))
                        .map(line -> Http.withoutCredentials(Words.spaced(Words.split(line.substring(3)))))
                        .distinct()
                        .collect(joining("; ")));
    }

    /** Runs a program that has to succeed, and parses its output. */
    <T> T read(DigestingStream.ContentReader<T> reading, String program, String... arguments) throws IOException {
        try (TempFiles.Folder folder = new TempFiles.Folder()) {
            Tool.Result result = attempt(folder.resolve("output"), program, arguments);
            if (result.status() != 0) {
                throw new BadInputException(PosixPath.name(program) + " says: " + result.output());
            }
            return Blob.of(folder.resolve("output"), any -> {}).read(reading);
        }
    }

    String text(String program, String... arguments) throws IOException {
        return read(output -> Names.decode(output.readAllBytes()), program, arguments);
    }

    /** Every Packages index of apt's sources, downloaded or not. */
    List<AptIndex> configured() throws IOException {
        List<AptIndex> all = indexes("--no-release-info");
        if (all.isEmpty()) {
            throw new UsageException("apt is configured with no mirror; name one");
        }
        return all;
    }

    /** The Packages indexes that apt has downloaded, with what their Release files say. */
    List<AptIndex> downloaded() throws IOException {
        return indexes("--release-info");
    }

    private List<AptIndex> indexes(String option) throws IOException {
        return ControlParser.parse(text("apt-get", "indextargets", option, "Identifier: Packages")).stream()
                .map(AptIndex::new)
                .toList();
    }
}
