package org.rocmaudit.internal.archive.repository;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.files.Scratch;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.support.http.HttpSettings;

/** What "apt-get update" gives now, in a temporary directory. The system's own lists stay as they are. */
final class FreshLists implements Closeable {
    private final Scratch.Folder folder = new Scratch.Folder();
    private final Apt apt;
    private final String complaints;

    /** Without {@code withPackages}, only the Release files are fetched. */
    FreshLists(Apt system, Trust trust, boolean withPackages, HttpSettings http) throws IOException {
        // As root, apt downloads under a user of its own.
        Files.setAttribute(folder.resolve(""), "unix:mode", 0755);
        List<String> settings = new ArrayList<>(List.of(
                "Dir::State::Lists=" + Files.createDirectory(folder.resolve("lists")),
                "Dir::Cache::pkgcache=" + folder.resolve("pkgcache.bin"),
                "Dir::Cache::srcpkgcache=",
                "Acquire::Retries=" + Math.min(1, http.retries()),
                "Acquire::http::Timeout=" + http.timeout().toSeconds()));
        settings.addAll(trust.allowExpired() ? List.of("Acquire::Check-Valid-Until=false") : List.of());
        settings.addAll(trust.allowUnsigned() ? List.of("Acquire::AllowInsecureRepositories=true") : List.of());
        if (!trust.keyrings().isEmpty()) {
            settings.add("Dir::Etc::Trusted="
                    + Files.write(folder.resolve("given.gpg"), SignatureCheck.joined(trust.keyrings())));
        }
        apt = system.with(settings.toArray(String[]::new));
        String[] unwanted = system.text(
                        "apt-get", "indextargets", "--no-release-info", "--format", "$(TARGET_OF)::$(CREATED_BY)")
                .lines()
                .distinct()
                .filter(kind -> !withPackages || !kind.equals("deb::Packages"))
                .map(kind -> "Acquire::IndexTargets::" + kind + "::DefaultEnabled=false")
                .toArray(String[]::new);
        // The hooks are for the system's lists.
        Path noHooks = Files.writeString(folder.resolve("apt.conf"), "#clear APT::Update;\n");
        complaints = apt.with(unwanted)
                .attempt(folder.resolve("log"), "apt-get", "-c", noHooks.toString(), "update")
                .output();
    }

    /** The apt that has these lists. */
    Apt apt() {
        return apt;
    }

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
