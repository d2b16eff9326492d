package org.rocmaudit.internal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.process.Tool;

/** Headless Chromium, driven through ChromeDriver's W3C protocol on loopback. */
public final class Browser implements AutoCloseable {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private final String session;

    private record Session(String sessionId) {}

    private record Started(Session value) {}

    private record Text(String value) {}

    private record Element(Map<String, String> value) {}

    public Browser(Path profile) throws Exception {
        Programs.require("chromium", "chromedriver");
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectErrorStream(true)
                .start();
        String port = driver.inputReader()
                .lines()
                .filter(line -> line.contains("successfully on port"))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", "");
        List<String> flags = new ArrayList<>(
                Words.split(
                        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"));
        flags.add("--user-data-dir=" + profile);
        flags.addAll(Programs.isRoot() ? List.of("--no-sandbox") : List.of());
        Map<String, Object> options = Map.of(
                "binary", Tool.find("chromium", System.getenv()).orElseThrow().toString(), "args", flags);
        String base = "http://127.0.0.1:" + port + "/session";
        try {
            session = base + "/"
                    + Json.read(
                                    send(
                                            "POST",
                                            base,
                                            Map.of(
                                                    "capabilities",
                                                    Map.of("alwaysMatch", Map.of("goog:chromeOptions", options)))),
                                    Started.class)
                            .value()
                            .sessionId();
        } catch (Exception | AssertionError e) {
            driver.destroy();
            throw e;
        }
    }

    private byte[] send(String method, String address, Map<String, ?> body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address))
                .timeout(Duration.ofMinutes(2))
                .method(method, HttpRequest.BodyPublishers.ofString(Json.pretty(body)))
                .build();
        HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        assertEquals(200, response.statusCode(), () -> new String(response.body(), UTF_8));
        return response.body();
    }

    private byte[] post(String command, Map<String, ?> body) throws Exception {
        return send("POST", session + command, body);
    }

    public void open(String address) throws Exception {
        post("/url", Map.of("url", address));
    }

    public void back() throws Exception {
        post("/back", Map.of());
    }

    public void reload() throws Exception {
        post("/refresh", Map.of());
    }

    /** A window cannot be as narrow as a phone, so the page is told that it is. */
    public void emulate(int width, String colourScheme) throws Exception {
        post(
                "/goog/cdp/execute",
                Map.of(
                        "cmd",
                        "Emulation.setDeviceMetricsOverride",
                        "params",
                        Map.of("width", width, "height", 250, "deviceScaleFactor", 1, "mobile", false)));
        post(
                "/goog/cdp/execute",
                Map.of(
                        "cmd",
                        "Emulation.setEmulatedMedia",
                        "params",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme)))));
    }

    private String element(String selector) throws Exception {
        return "/element/"
                + Json.read(post("/element", Map.of("using", "css selector", "value", selector)), Element.class)
                        .value()
                        .values()
                        .iterator()
                        .next();
    }

    public void click(String selector) throws Exception {
        post(element(selector) + "/click", Map.of());
    }

    public void type(String selector, String text) throws Exception {
        post(element(selector) + "/value", Map.of("text", text));
    }

    /** The value of a JavaScript expression, once the page's pending work is done. */
    public String value(String expression) throws Exception {
        String script = "const done = arguments[0]; setTimeout(() => done(String(" + expression + ")), 30)";
        return Json.read(post("/execute/async", Map.of("script", script, "args", List.of())), Text.class)
                .value();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        try {
            send("DELETE", session, Map.of());
        } finally {
            driver.destroy();
        }
    }
}
