package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.support.process.Tool;

/** Fetches the files of one of apt's repositories through apt, into TMPDIR. */
record AptTransport(Apt apt, String repository, ReadTools tools) implements Mirror {
    /** Streams the files directly, unless apt has a login, proxy, certificate or method of its own. */
    static Mirror mirrorFor(String repository, Apt apt, Path workingDirectory, ReadTools tools) throws IOException {
        boolean streams = repository.startsWith("file:")
                || (Http.parse(repository).isPresent() && !hasLogins(apt) && !hasProxyOrTlsSettings(apt));
        return streams ? Mirror.at(repository, workingDirectory, tools) : new AptTransport(apt, repository, tools);
    }

    private static boolean hasLogins(Apt apt) throws IOException {
        // Prints FILE='/etc/apt/auth.conf' and PARTS='/etc/apt/auth.conf.d/'.
        String assignments =
                apt.text("apt-config", "shell", "FILE", "Dir::Etc::netrc/f", "PARTS", "Dir::Etc::netrcparts/d");
        for (String line : assignments.lines().toList()) {
            File logins = new File(line.replaceAll("^[A-Z]*='|'$", ""));
            if (logins.isFile() || requireNonNullElse(logins.list(), new String[0]).length > 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasProxyOrTlsSettings(Apt apt) throws IOException {
        return apt.text("apt-config", "dump")
                .lines()
                .anyMatch(
                        line -> line.matches("(?i)Acquire::https?::\\S*(proxy|ssl|cainfo|verify|crlfile)\\S* \".+\";"));
    }

    @Override
    public Blob file(String name) {
        return () -> {
            try (TempFiles.Folder folder = new TempFiles.Folder()) {
                String address = Http.withoutCredentials(repository).replaceFirst("/*$", "/") + Mirror.encoded(name);
                Tool.Result result = withLogin(folder)
                        .attempt(
                                folder.resolve("log"),
                                Apt.HELPER,
                                "download-file",
                                address,
                                folder.resolve("file").toString());
                if (result.status() != 0) {
                    throw result.output().matches("(?is).*(\\b40[34] |not found).*")
                            ? new NoSuchFileException(name)
                            : new IOException("apt says: " + result.output());
                }
                // The stream stays readable after the folder has been deleted.
                return Blob.of(folder.resolve("file"), tools.progress()::advance)
                        .open();
            }
        };
    }

    /** Every user can read a command line, so a login in the address goes into a file. */
    private Apt withLogin(TempFiles.Folder folder) throws IOException {
        Apt configured = apt.with(
                "Acquire::Retries=" + tools.http().retries(),
                "Acquire::http::Timeout=" + tools.http().timeout().toSeconds());
        String login = Http.parse(repository).map(URI::getUserInfo).orElse(null);
        if (login == null) {
            return configured;
        }
        return configured.with("Dir::Etc::netrc="
                + Files.writeString(
                        folder.resolve("login"),
                        "machine " + Http.withoutCredentials(repository) + " login "
                                + login.replaceFirst(":", " password ") + "\n"));
    }
}
