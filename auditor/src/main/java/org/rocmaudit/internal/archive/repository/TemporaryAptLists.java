package org.rocmaudit.internal.archive.repository;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.support.http.HttpSettings;

/** Runs "apt-get update" into a temporary directory. The system's own lists stay as they are. */
final class TemporaryAptLists implements Closeable {
    private final TempFiles.Folder folder = new TempFiles.Folder();
    private final Apt apt;
    private final String complaints;

    /** Which files the update downloads. */
    enum Fetch {
        RELEASE_ONLY,
        RELEASE_AND_PACKAGES
    }

    TemporaryAptLists(Apt system, Trust trust, Fetch fetch, HttpSettings http) throws IOException {
        // As root, apt downloads under a user of its own.
        Files.setAttribute(folder.resolve(""), "unix:mode", 0755);
        List<String> settings = new ArrayList<>(List.of(
                "Dir::State::Lists=" + Files.createDirectory(folder.resolve("lists")),
                "Dir::Cache::pkgcache=" + folder.resolve("pkgcache.bin"),
                "Dir::Cache::srcpkgcache=",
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
        apt = system.with(settings.toArray(String[]::new));
        String[] unwanted = system.text(
                        "apt-get", "indextargets", "--no-release-info", "--format", "$(TARGET_OF)::$(CREATED_BY)")
                .lines()
                .distinct()
                .filter(kind -> fetch == Fetch.RELEASE_ONLY || !kind.equals("deb::Packages"))
                .map(kind -> "Acquire::IndexTargets::" + kind + "::DefaultEnabled=false")
                .toArray(String[]::new);
        // The system's update hooks are meant for its own lists, and must not run.
        Path noHooks = Files.writeString(folder.resolve("apt.conf"), "#clear APT::Update;\n");
        complaints = apt.with(unwanted)
                .attempt(folder.resolve("log"), "apt-get", "-c", noHooks.toString(), "update")
                .output();
    }

    /** An apt that reads the temporary lists. */
    Apt apt() {
        return apt;
    }

    /** The error or warning of the update that names this index, or else all of them. */
    String complaintAbout(AptIndex index) {
        String place = Http.withoutCredentials(index.repository()).replaceFirst("/+$", "");
        return Stream.of(complaints.split("; ", -1))
                .filter(complaint -> complaint.contains(place) && complaint.contains(index.suite()))
                .findFirst()
                .orElse(complaints);
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}
