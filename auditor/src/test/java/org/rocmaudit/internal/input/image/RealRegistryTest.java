package org.rocmaudit.internal.input.image;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Samples;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LocalRegistry;
import org.rocmaudit.internal.testing.Programs;

/** Debian's docker-registry on loopback, with TLS from a private authority and a password. */
class RealRegistryTest extends CliTest {
    @Test
    void pullsWhatSkopeoPushed() throws Exception {
        Programs.require("skopeo", "htpasswd", "openssl");

        Programs.sh(work, """
                htpasswd -Bbc passwords user hunter2 2>&1
                openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem 2>&1
                """);
        try (LocalRegistry registry = LocalRegistry.start(
                work, "tls: {certificate: ca.pem, key: key.pem}", "auth: {htpasswd: {realm: test, path: passwords}}")) {
            String host = registry.host();
            String layout =
                    cli.word(new Oci().layer("COPY", new Tree().file("usr/lib/libdemo.so.1", Samples.of("uneven.so"))));
            String image = "docker://" + host + "/team/demo:1";
            String copy = "skopeo --insecure-policy copy -q --dest-tls-verify=false --dest-creds user:hunter2 oci:"
                    + layout + ":latest ";
            Programs.sh(work, copy + image + "; " + copy + "--format v2s2 " + image + "-docker");
            cli.check(image).exits(1).says("TLS", "--ca-file");
            cli.check(image, "--ca-file", "ca.pem").exits(1).says("needs a login");
            Programs.sh(work, "skopeo login --tls-verify=false --authfile auth.json -u user -p hunter2 " + host);
            cli.env("REGISTRY_AUTH_FILE", work.resolve("auth.json").toString());
            List<String> expected = cli.check(layout, "--no-cache").exits(2).findings();
            assertEquals(
                    expected,
                    cli.check(image, "--ca-file", "ca.pem").omits("hunter2").findings());
            assertEquals(
                    expected,
                    cli.check(image + "-docker", "--ca-file", "ca.pem", "--no-cache")
                            .findings());
            cli.check(image + "-none", "--ca-file", "ca.pem").exits(1).says("HTTP 404");
        }
    }
}
