package org.rocmaudit.internal.testing;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Debian's docker-registry on a free port of the loopback address. */
public record LocalRegistry(String host, Process server) implements AutoCloseable {
    /** {@code http} has further keys of that section of its configuration, and {@code more} further sections. */
    public static LocalRegistry start(Path work, String http, String more) throws Exception {
        Programs.require("docker-registry");
        String host;
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"))) {
            host = "127.0.0.1:" + free.getLocalPort();
        }
        Files.writeString(work.resolve("registry.yml"), """
                version: 0.1
                storage: {filesystem: {rootdirectory: "%s/storage"}}
                http: {addr: "%s", %s}
                %s
                """.formatted(work, host, http, more));
        Process server = new ProcessBuilder("docker-registry", "serve", "registry.yml")
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(work.resolve("log").toFile())
                .start();
        Programs.sh(work, "for i in $(seq 100); do grep -q listening log && break; sleep 0.1; done");
        return new LocalRegistry(host, server);
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
    }
}
