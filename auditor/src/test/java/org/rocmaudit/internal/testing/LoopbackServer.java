package org.rocmaudit.internal.testing;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** An HTTP server on loopback that serves files, with scripted faults first. */
public final class LoopbackServer implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private final Map<String, Queue<HttpHandler>> faults = new ConcurrentHashMap<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private volatile HttpHandler front = this::serveFile;

    public LoopbackServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            log.add(path + " range=" + exchange.getRequestHeaders().getFirst("Range") + " auth="
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            try (exchange) {
                requireNonNullElse(faults.getOrDefault(path, new ArrayDeque<>()).poll(), front)
                        .handle(exchange);
            }
        });
        server.start();
    }

    public String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    public Map<String, byte[]> files() {
        return files;
    }

    /** Each request as "PATH range=... auth=...". */
    public List<String> log() {
        return log;
    }

    /** Answers the next request for this path. */
    public void once(String path, HttpHandler handler) {
        faults.computeIfAbsent(path, key -> new ConcurrentLinkedQueue<>()).add(handler);
    }

    /** Answers every request that no fault does. */
    public void always(HttpHandler handler) {
        front = handler;
    }

    public static HttpHandler status(int code, String header, String value) {
        return exchange -> {
            exchange.getResponseHeaders().add(header, value);
            exchange.sendResponseHeaders(code, -1);
        };
    }

    public static HttpHandler body(byte[] content) {
        return exchange -> {
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content);
        };
    }

    /** Sends half of the content, then drops the connection or falls silent. */
    public static HttpHandler cut(byte[] content, boolean stall) {
        return exchange -> {
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content, 0, content.length / 2);
            exchange.getResponseBody().flush();
            java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(stall ? 60_000 : 300));
            throw new IOException("cut");
        };
    }

    public void serveFile(HttpExchange exchange) throws IOException {
        byte[] content = files.get(exchange.getRequestURI().getPath());
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (content == null) {
            exchange.sendResponseHeaders(404, -1);
        } else if (range == null) {
            body(content).handle(exchange);
        } else {
            int from = Integer.parseInt(range.replaceAll("\\D", ""));
            exchange.getResponseHeaders()
                    .add("Content-Range", "bytes " + from + "-" + (content.length - 1) + "/" + content.length);
            exchange.sendResponseHeaders(206, content.length - from);
            exchange.getResponseBody().write(content, from, content.length - from);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
