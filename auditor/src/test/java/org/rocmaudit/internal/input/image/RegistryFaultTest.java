package org.rocmaudit.internal.input.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LoopbackServer;

class RegistryFaultTest extends CliTest {
    private static final Oci IMAGE =
            new Oci().layer("COPY", new Tree().file("noise", Out.noise(400_000)).file("a.co", Gpu.code("gfx90a")));
    private static final String MANIFEST = "/v2/demo/manifests/latest";
    private static final String LAYER = "/v2/demo/blobs/sha256:" + Oci.sha256(IMAGE.blob(0));
    private static final String BASIC = Http.basicAuthorization("user:hunter2");

    private LoopbackServer registry;

    @BeforeEach
    void start() throws IOException {
        registry = new LoopbackServer();
        registry.files().put(MANIFEST, IMAGE.manifest());
        IMAGE.allBlobs().forEach(blob -> registry.files().put("/v2/demo/blobs/sha256:" + Oci.sha256(blob), blob));
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    private Cli.Run pull(Object... options) {
        return cli.check("docker://" + registry.host() + "/demo", "--plain-http", List.of(options))
                .omits("hunter2")
                .omits(BASIC.substring(6));
    }

    private void logIn() {
        cli.write(
                "home/.docker/config.json",
                "{\"auths\":{\"" + registry.host() + "\":{\"auth\":\"" + BASIC.substring(6) + "\"}}}");
    }

    private void demandBasicAuth() {
        registry.always(exchange -> (BASIC.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                        ? (HttpHandler) registry::serveFile
                        : LoopbackServer.status(401, "WWW-Authenticate", "Basic realm=\"x\""))
                .handle(exchange));
    }

    private List<String> requestsFor(String path) {
        return registry.log().stream().filter(line -> line.startsWith(path)).toList();
    }

    @Test
    void secondPullFetchesNoLayer() {
        assertEquals(pull().exits(0).out(), pull().out());
        assertEquals(1, requestsFor(LAYER).size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void expiredTokenIsRenewed(boolean loggedIn) {
        if (loggedIn) {
            logIn();
        }
        HttpHandler challenge = LoopbackServer.status(
                401, "WWW-Authenticate", "Bearer realm=\"http://" + registry.host() + "/token\",service=\"s\"");
        registry.once(MANIFEST, challenge);
        registry.once(LAYER, challenge);
        registry.once("/token", LoopbackServer.body("{\"token\":\"first\"}".getBytes(UTF_8)));
        registry.once("/token", LoopbackServer.body("{\"access_token\":\"second\"}".getBytes(UTF_8)));
        pull().exits(0);
        assertEquals(
                List.of(LAYER + " range=null auth=Bearer first", LAYER + " range=null auth=Bearer second"),
                requestsFor(LAYER));
        assertEquals(
                "/token range=null auth=" + (loggedIn ? BASIC : null),
                requestsFor("/token").get(0));
    }

    @Test
    void credentialHelperIsAsked() throws IOException {
        demandBasicAuth();
        pull().exits(1).says("needs a login");
        Path helper = cli.path(cli.write(
                "bin/docker-credential-test", "#!/bin/sh\necho '{\"Username\":\"user\",\"Secret\":\"hunter2\"}'\n"));
        Files.setPosixFilePermissions(helper, PosixFilePermissions.fromString("rwx------"));
        cli.env("PATH", helper.getParent().toString())
                .write("home/.config/containers/auth.json", "{\"credHelpers\":{\"" + registry.host() + "\":\"test\"}}");
        pull().exits(0);
    }

    @Test
    void redirectToAnotherHostGetsNoCredentials() throws IOException {
        logIn();
        demandBasicAuth();
        try (LoopbackServer storage = new LoopbackServer()) {
            storage.files().put("/blob", IMAGE.blob(0));
            registry.once(
                    LAYER,
                    LoopbackServer.status(307, "Location", "http://" + storage.host() + "/blob?signature=hunter2"));
            pull().exits(0);
            assertEquals(List.of("/blob range=null auth=null"), storage.log());
        }
    }

    @Test
    void registryBehindARedirectGetsAnAnonymousToken() throws IOException {
        logIn();
        try (LoopbackServer other = new LoopbackServer()) {
            other.files().put("/blob", IMAGE.blob(0));
            other.files().put("/token", "{\"token\":\"anonymous\"}".getBytes(UTF_8));
            other.once(
                    "/blob",
                    LoopbackServer.status(
                            401, "WWW-Authenticate", "Bearer realm=\"http://" + other.host() + "/token\""));
            registry.once(LAYER, LoopbackServer.status(307, "Location", "http://" + other.host() + "/blob"));
            pull().exits(0);
            assertEquals(
                    List.of(
                            "/blob range=null auth=null",
                            "/token range=null auth=null",
                            "/blob range=null auth=Bearer anonymous"),
                    other.log());
        }
    }

    @Test
    void throttlingAndServerErrorsAreRetriedButNotForever() {
        registry.once(MANIFEST, LoopbackServer.status(429, "Retry-After", "1"));
        registry.once(MANIFEST, LoopbackServer.status(503, "Retry-After", "Thu, 01 Jan 1970 00:00:00 GMT"));
        pull().exits(0);
        assertEquals(3, requestsFor(MANIFEST).size());
        registry.always(LoopbackServer.status(500, "Retry-After", "0"));
        pull().exits(1).says("HTTP 500");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void brokenOrStalledBlobResumesByRange(boolean stall) {
        registry.once(LAYER, LoopbackServer.cut(IMAGE.blob(0), stall));
        assertEquals(
                List.of("gfx90a"), pull("--timeout", "1").exits(0).subject().built());
        assertTrue(
                requestsFor(LAYER).get(1).matches(".* range=bytes=[1-9][0-9]*- .*"),
                registry.log().toString());
    }

    @Test
    void serverThatIgnoresRangeStillServes() {
        registry.once(LAYER, LoopbackServer.cut(IMAGE.blob(0), false));
        registry.once(LAYER, LoopbackServer.body(IMAGE.blob(0)));
        pull().exits(0);
    }

    @Test
    void wrongContentIsRefused() {
        registry.once(LAYER, LoopbackServer.body(Out.patched(IMAGE.blob(0), 5, 1, 9)));
        pull().exits(1).says("wrong checksum");
        registry.once(LAYER, LoopbackServer.status(404, "X", "y"));
        pull().exits(1).says("layer 1", "HTTP 404");
        String digest = "sha256:" + "0".repeat(64);
        registry.files().put("/v2/demo/manifests/" + digest, IMAGE.manifest());
        cli.check("docker://" + registry.host() + "/demo@" + digest, "--plain-http")
                .exits(1)
                .says("wrong checksum");
    }

    @Test
    void plainHttpNeedsItsFlagAndAnAddressKeepsNoPassword() {
        cli.check("docker://" + registry.host() + "/demo", "--retries", "0", "--timeout", "1")
                .exits(1);
        cli.check("docker://user:hunter2@" + registry.host() + "/demo", "--plain-http")
                .exits(1)
                .says(registry.host() + "/demo: name the image as docker://HOST/NAME:TAG")
                .omits("hunter2");
        assertEquals(List.of(), registry.log());
    }

    @Test
    void proxyIsUsedUnlessExempt() throws IOException {
        try (LoopbackServer proxy = new LoopbackServer()) {
            proxy.files().putAll(registry.files());
            cli.env("http_proxy", "http://" + proxy.host());
            pull().exits(0);
            assertEquals(
                    List.of(3, 0), List.of(proxy.log().size(), registry.log().size()));
            cli.env("NO_PROXY", "localhost, 127.0.0.1");
            pull("--no-cache").exits(0);
            assertEquals(
                    List.of(3, 3), List.of(proxy.log().size(), registry.log().size()));
        }
    }
}
