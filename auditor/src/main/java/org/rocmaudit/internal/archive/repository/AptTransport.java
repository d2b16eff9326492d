package org.rocmaudit.internal.archive.repository;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.support.process.Tool;

/** Fetches the files of one of apt's repositories through apt, into TMPDIR. */
record AptTransport(Apt apt, String repository, ReadTools tools) implements Mirror {
    @Override
    public Blob file(String name) {
        return () -> {
            try (TempFiles.Folder folder = new TempFiles.Folder()) {
                // apt would encode an address with a space in it a second time.
                String address =
                        Http.withoutCredentials(repository).replace(" ", "%20").replaceFirst("/*$", "/")
                                + Mirror.encoded(name);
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
