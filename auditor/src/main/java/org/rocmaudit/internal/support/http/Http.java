package org.rocmaudit.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.process.Threads;

/** An HTTP client with redirects, retries and timeouts. Errors omit query strings and headers: they may be secret. */
public final class Http {
    private static final int MAX_REDIRECTS = 10;
    private static final long MAX_WAIT_MILLIS = 120_000;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    /** Matches {@code ://user:password@}, also after a mistyped scheme, but not the @ of {@code image@sha256:HEX}. */
    private static final String CREDENTIALS = "(?s)(://+|https?:?/+)(?:[^/]*:.*|[^/\\s]*)@(?!sha[0-9]+:)";

    private final HttpSettings settings;
    private final Proxies proxies;
    private final HttpClient client;

    /** The server's final response has a status that brings no content, such as 404. */
    public static final class StatusException extends IOException {
        private static final long serialVersionUID = 1;

        private final int status;

        public StatusException(int status) {
            super("HTTP " + status
                    + switch (status) {
                        case 401, 403 -> " (access denied)";
                        case 404 -> " (not found)";
                        case 429 -> " (too many requests)";
                        default -> status >= 500 ? " (the server failed; try again later)" : "";
                    });
            this.status = status;
        }

        public boolean isForbidden() {
            return status == 403;
        }

        public boolean isNotFound() {
            return status == 404 || status == 410;
        }
    }

    public Http(HttpSettings settings) {
        this.settings = settings;
        this.proxies = new Proxies(settings.environment());
        // By default the JDK refuses to send a proxy's password for a tunnel.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(proxies)
                .connectTimeout(settings.timeout());
        if (!settings.authorities().isEmpty()) {
            builder.sslContext(TrustStore.with(settings.authorities()));
        }
        client = builder.build();
    }

    public static Optional<URI> parse(String address) {
        try {
            URI uri = new URI(address);
            return isHttp(uri) ? Optional.of(uri) : Optional.empty();
        } catch (URISyntaxException invalid) {
            return Optional.empty();
        }
    }

    private static boolean isHttp(URI uri) {
        return uri.getHost() != null && ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()));
    }

    public static String basicAuthorization(String userAndPassword) {
        return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    }

    /**
     * Removes {@code user:password@} from an address, or from each address in a message. A password may hold any
     * character, so in doubt this removes too much, but never reaches across the " > " between nested places.
     */
    public static String withoutCredentials(String text) {
        if (!text.contains("@")) {
            return text;
        }
        return Stream.of(text.split(" > ", -1))
                .map(part -> part.replaceAll(CREDENTIALS, "$1"))
                .collect(Collectors.joining(" > "));
    }

    HttpSettings settings() {
        return settings;
    }

    /**
     * Follows redirects, and returns the last response whatever its status. Only the first origin gets Authorization.
     */
    public HttpResponse<InputStream> get(URI address, Map<String, String> headers) throws IOException {
        URI current = address;
        for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
            HttpRequest.Builder request = request(current);
            for (Map.Entry<String, String> header : headers.entrySet()) {
                if (!header.getKey().equals("Authorization") || sameOrigin(current, address)) {
                    request.header(header.getKey(), header.getValue());
                }
            }
            HttpResponse<InputStream> response = sendWithRetries(request.build());
            if (!REDIRECTS.contains(response.statusCode())) {
                return response;
            }
            response.body().close();
            current =
                    redirect(current, response.headers().firstValue("Location").orElse(""));
        }
        throw new IOException("more than " + MAX_REDIRECTS + " redirects");
    }

    public HttpResponse<InputStream> postForm(URI address, String form) throws IOException {
        return sendWithRetries(request(address)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form))
                .build());
    }

    public static boolean sameOrigin(URI a, URI b) {
        return a.getScheme().equals(b.getScheme())
                && a.getHost().equalsIgnoreCase(b.getHost())
                && a.getPort() == b.getPort();
    }

    private HttpRequest.Builder request(URI address) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(address).timeout(settings.timeout()).header("User-Agent", "rocm-audit");
        proxies.proxyFor(address)
                .map(URI::getUserInfo)
                .ifPresent(user -> request.header("Proxy-Authorization", basicAuthorization(user)));
        return request;
    }

    private URI redirect(URI from, String location) throws IOException {
        URI next;
        try {
            next = from.resolve(new URI(location));
        } catch (URISyntaxException e) {
            throw new IOException("a redirect names no valid address");
        }
        boolean isDowngrade = from.getScheme().equals("https") && "http".equals(next.getScheme());
        if (!isHttp(next) || (isDowngrade && !settings.allowDowngrade())) {
            throw new IOException("refusing a redirect from " + from.getScheme() + " to " + next.getScheme());
        }
        return next;
    }

    private HttpResponse<InputStream> sendWithRetries(HttpRequest request) throws IOException {
        for (int attempt = 0; ; attempt++) {
            boolean isLastAttempt = attempt >= settings.retries();
            Optional<String> retryAfter = Optional.empty();
            try {
                HttpResponse<InputStream> response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
                boolean isTransient = response.statusCode() == 429 || response.statusCode() >= 500;
                if (isLastAttempt || !isTransient) {
                    return response;
                }
                response.body().close();
                retryAfter = response.headers().firstValue("Retry-After");
            } catch (SSLException e) {
                String why = String.valueOf(e.getMessage()).startsWith("PKIX")
                        ? "its certificate has expired, or is from an unknown authority; name an authority of your own with --ca-file"
                        : e.getMessage() + "; for a registry without TLS, give --plain-http";
                throw new IOException("TLS with " + request.uri().getHost() + " failed: " + why, e);
            } catch (IOException e) {
                if (isLastAttempt) {
                    throw new IOException(request.uri().getHost() + ": " + Failures.describe(e), e);
                }
            } catch (InterruptedException e) {
                throw Threads.interrupted();
            }
            pause(retryAfter.flatMap(Http::retryAfterMillis).orElse(backoff(attempt)));
        }
    }

    static long backoff(int attempt) {
        return 200L << Math.min(attempt, 8);
    }

    /** Retry-After is either a number of seconds or a date. */
    private static Optional<Long> retryAfterMillis(String header) {
        if (header.matches("[0-9]{1,9}")) {
            return Optional.of(Long.parseLong(header) * 1000);
        }
        try {
            ZonedDateTime date = ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME);
            return Optional.of(date.toInstant().toEpochMilli() - System.currentTimeMillis());
        } catch (DateTimeParseException unreadable) {
            return Optional.empty();
        }
    }

    static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(Math.max(0, Math.min(millis, MAX_WAIT_MILLIS)));
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        }
    }
}
