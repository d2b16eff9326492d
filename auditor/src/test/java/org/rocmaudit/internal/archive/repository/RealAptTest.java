package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.files.FileTrees;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LoopbackServer;
import org.rocmaudit.internal.testing.Programs;

/** What the real apt accepts of a local repository, apt:NAME accepts. */
class RealAptTest extends CliTest {
    @TempDir
    static Path keys;

    private LoopbackServer server;
    private String address;

    @BeforeEach
    void configure() throws Exception {
        Programs.require("apt-get", "gpg", "gpgv");
        if (!Files.exists(keys.resolve("key.gpg"))) {
            Programs.sh(
                    keys,
                    "export GNUPGHOME=$PWD; gpg -q --batch --passphrase '' --quick-gen-key test@example.org ed25519 sign 2>&1; gpg --export > key.gpg");
        }
        server = new LoopbackServer();
        address = "http://" + server.host() + "/repo";
        Programs.sh(
                work,
                "mkdir -p apt/etc/apt/apt.conf.d apt/etc/apt/preferences.d apt/var/lib/apt/lists/partial apt/var/cache/apt; : > apt/status");
        cli.write(
                "apt.conf",
                "Dir \"" + work + "/apt/\"; Dir::State::status \"" + work
                        + "/apt/status\"; APT::Architecture \"amd64\"; APT::Architectures { \"amd64\"; };"
                        + " APT::Sandbox::User \"" + System.getProperty("user.name") + "\"; Acquire::Retries \"0\";\n");
        cli.env("APT_CONFIG", cli.path("apt.conf").toString());
        publish("dists/main/", "SHA256", version("1", "gfx90a"));
    }

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @AfterAll
    static void stopAgent() throws Exception {
        Programs.run(keys, Map.of(), "sh", "-c", "gpgconf --homedir . --kill gpg-agent");
    }

    private static Deb version(String version, String target) {
        return new Deb("libdemo1").field("Version", version).declares(target).library(Elf.hip(target));
    }

    /** A directory outside dists is a flat repository. */
    private void publish(String directory, String digest, Deb... debs) throws Exception {
        Function<byte[], String> sum =
                bytes -> Digest.of(digest.toLowerCase(Locale.ROOT), bytes).hex();
        StringBuilder index = new StringBuilder();
        for (Deb deb : debs) {
            byte[] bytes = deb.bytes();
            String file = "pool/" + sum.apply(bytes).substring(0, 8) + "+x.deb";
            server.files().put("/repo/" + file, bytes);
            index.append(deb.control() + "Filename: " + file + "\nSize: " + bytes.length + "\n" + digest + ": "
                    + sum.apply(bytes) + "\n\n");
        }
        byte[] packages = index.toString().getBytes(UTF_8);
        boolean flat = !directory.startsWith("dists/");
        String name = flat ? "Packages" : "main/binary-amd64/Packages";
        server.files().put("/repo/" + directory + name, packages);
        cli.write(
                "Release",
                (flat
                                ? ""
                                : "Suite: " + PosixPath.components(directory).get(1)
                                        + "\nComponents: main\nArchitectures: amd64\n")
                        + "Date: Thu, 01 Jan 2015 00:00:00 UTC\n" + digest + ":\n " + sum.apply(packages) + " "
                        + packages.length + " " + name + "\n");
        server.files()
                .put(
                        "/repo/" + directory + "InRelease",
                        Programs.sh(work, "gpg --homedir " + keys + " -q --clearsign < Release")
                                .getBytes(UTF_8));
    }

    private void sources(String... places) {
        cli.write(
                "apt/etc/apt/sources.list",
                Stream.of(places)
                        .map(place -> "deb [signed-by=" + keys.resolve("key.gpg") + "] " + place + "\n")
                        .collect(joining()));
    }

    private String apt(String command) throws Exception {
        return Programs.sh(work, "export APT_CONFIG=$PWD/apt.conf; " + command + " 2>&1");
    }

    private Cli.Run ask(Object... options) {
        return cli.run("supports", "gfx90a", "apt:libdemo1", "--no-cache", "--retries", "0", List.of(options));
    }

    @Test
    void ownKeyEmptySuiteAndSha512WithAndWithoutAnUpdate() throws Exception {
        publish("dists/main/", "SHA512", version("1", "gfx90a"));
        publish("dists/main-updates/", "SHA256");
        sources(address + " main main", address + " main-updates main");
        ask().exits(0);
        assertEquals(
                List.of(cli.path("apt/var/lib/apt/lists/partial")),
                FileTrees.children(cli.path("apt/var/lib/apt/lists")));
        apt("apt-get update");
        int requests = server.log().size();
        ask().exits(0);
        assertTrue(
                server.log().stream().skip(requests).allMatch(line -> line.startsWith("/repo/pool/")),
                server.log()::toString);
        ask("--suite", "main-updates", "--base-suite", "main").exits(0);
        cli.run("archive", "--suite", "main").exits(0);
        ask("--keyring", cli.write("other.gpg", "")).exits(1).says("no good signature");
        ask(
                        "--mirror",
                        address,
                        "--suite",
                        "main-updates",
                        "--base-suite",
                        "main",
                        "--keyring",
                        keys.resolve("key.gpg"))
                .exits(0);
    }

    @Test
    void aSuiteThatAptDoesNotListIsReadWithTheOptionsOfItsMirrorsEntry() throws Exception {
        publish("dists/next/", "SHA256", version("2", "gfx1100").field("Maintainer", "ROCm Team <t@example.org>"));
        String key = Programs.sh(work, "gpg --homedir " + keys + " -a --export")
                .replace("\n\n", "\n.\n")
                .indent(1);
        cli.write(
                "apt/etc/apt/sources.list.d/own.sources",
                "# A comment\n\nEnabled: no\nTypes: deb\nURIs: file:/none\nSuites: ./\n\n\n# Another\nTypes: deb deb-src\nURIs: "
                        + address + "\nsuites: main\n# between\n gone\nComponents: main\nSigned-By:\n" + key);
        ask("--suite", "next").exits(2).says("libdemo1 on gfx90a: no");
        ask("--suite", "next", "--keyring", cli.write("other.gpg", "")).exits(1).says("no good signature");
        ask("--suite", "nxet").exits(1).says("no signed Release file of nxet");
        assertTrue(server.log().stream().noneMatch(line -> line.contains("gone")), server.log()::toString);
        cli.run("archive", "--suite", "main", "--overlay", "next").says("main with ROCm from next");
    }

    @Test
    void aListOfMirrorsIsLeftToApt() throws Exception {
        cli.write("mirrors", address + "/none\tpriority:1\n" + address + "\tpriority:2\n");
        sources("mirror+file:" + cli.path("mirrors") + " main main");
        ask().exits(0);
        ask("--suite", "main").exits(0);
    }

    @Test
    void flatRepositoryInASubdirectory() throws Exception {
        publish("sub/", "SHA256", version("1", "gfx90a"));
        sources(address + " sub/");
        apt("apt-get update");
        ask().exits(0);
        cli.run("archive").exits(0).says("1 of 1 package audited");
    }

    @Test
    void theVersionIsTheOneThatAptWouldInstall() throws Exception {
        publish("dists/next/", "SHA256", version("2", "gfx1100"));
        sources(address + " main main", address + " next main");
        apt("apt-get update");
        ask().exits(2);
        cli.write("apt/etc/apt/preferences", "Package: *\nPin: release a=next\nPin-Priority: 100\n");
        assertTrue(apt("apt-cache policy libdemo1").contains("Candidate: 1"));
        ask().exits(0);
        ask("--suite", "next").exits(2);
        cli.run("supports", "gfx1100", "apt:libdemo1=2").exits(0);
        cli.write("apt/etc/apt/preferences", "Package: libdemo1\nPin: version *\nPin-Priority: -1\n");
        ask().exits(1).says("without a candidate");
    }

    @Test
    void oldListsDoNotStandInForWhatCannotBeVerifiedNow() throws Exception {
        sources(address + " main main");
        apt("apt-get update");
        server.files()
                .compute(
                        "/repo/dists/main/InRelease",
                        (name, signed) -> new String(signed, UTF_8)
                                .replace("2015", "2016")
                                .getBytes(UTF_8));
        ask("--suite", "main").exits(1).says("signature");
        ask("--arch", "amd64").exits(1).says("apt cannot read it");
    }

    @Test
    void aComponentThatAptHasNotReadIsNoPass() throws Exception {
        sources(address + " main main");
        apt("apt-get update");
        sources(address + " main main mian");
        ask().exits(1).says("libdemo1 on gfx90a: yes", "mian");
    }

    @Test
    void aDependencyThatIsPinnedOutCannotBeInstalled() throws Exception {
        publish("a b/", "SHA256", version("1", "gfx90a").field("Depends", "helper"), new Deb("helper"));
        server.files()
                .forEach((path, content) ->
                        cli.write("my" + path.replace("/repo/a b", "/repo").replace("/repo", " repo"), content));
        sources("file:" + work + "/my%20repo ./");
        ask().exits(0);
        ask("--suite", "./").exits(0);
        cli.write("apt/etc/apt/preferences", "Package: helper\nPin: version *\nPin-Priority: -1\n");
        ask().exits(2).says("needs helper");
    }

    private void requireLogin() {
        server.always(exchange -> (Http.basicAuthorization("me:secret")
                                .equals(exchange.getRequestHeaders().getFirst("Authorization"))
                        ? (HttpHandler) server::serveFile
                        : LoopbackServer.status(401, "WWW-Authenticate", "Basic"))
                .handle(exchange));
    }

    @Test
    void loginInAuthConf() throws Exception {
        requireLogin();
        sources(address + " main main");
        ask().exits(1).says("401");
        cli.write("apt/etc/apt/auth.conf", "machine http://" + server.host() + " login me password secret\n");
        apt("apt-get update");
        ask().exits(0);
        cli.run("archive").exits(0);
    }

    @Test
    void proxyOfAptWithALoginInTheAddress() throws Exception {
        requireLogin();
        String gone;
        try (LoopbackServer closed = new LoopbackServer()) {
            gone = closed.host();
        }
        sources("http://me:secret@" + gone + "/repo main main");
        ask().exits(1).omits("secret");
        cli.write("apt/etc/apt/apt.conf.d/proxy", "Acquire::http::Proxy \"http://" + server.host() + "\";\n");
        apt("apt-get update");
        ask().exits(0);
        ask("--suite", "main").exits(0);
        server.files().keySet().removeIf(path -> path.startsWith("/repo/pool/"));
        ask().exits(1).says("no such file").omits("secret");
    }

    @Test
    void aTypoIsNamedAndASourceThatWasNotReadIsNoPass() throws Exception {
        cli.write("apt/etc/apt/sources.list", "dep " + address + " main main\n");
        ask().exits(1).says("'dep' is not known on line 1").omits("no mirror");
        sources(address + " main main", address + " gone main");
        ask().exits(1).says("libdemo1 on gfx90a: yes", "repo/ gone: apt cannot read it");
        ask("--suite", "main").exits(0);
    }

    @Test
    void aSourceThatAptCannotVerifyNeedsTheOption() throws Exception {
        cli.write("apt/etc/apt/sources.list", "deb " + address + " main main\n");
        ask().exits(1).says("none of apt's sources");
        ask("--keyring", keys.resolve("key.gpg")).exits(0);
        ask("--allow-unsigned").exits(0);
        apt("apt-get update --allow-insecure-repositories");
        ask().exits(1).says("--allow-unsigned");
    }
}
