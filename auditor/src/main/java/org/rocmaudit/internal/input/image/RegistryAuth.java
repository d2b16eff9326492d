package org.rocmaudit.internal.input.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.http.Download;
import org.rocmaudit.internal.support.http.Http;

/** Answers a registry's HTTP 401 with basic auth, or with a bearer token that is renewed whenever it is refused. */
final class RegistryAuth {
    private static final Pattern PARAMETER = Pattern.compile("(\\w+)=(?:\"([^\"]*)\"|([^,\\s]*))");

    private final Http http;
    private final ImageName image;
    private final ReadTools tools;
    private @Nullable String authorization;

    private record TokenResponse(
            String token, @JsonProperty("access_token") String accessToken) {}

    RegistryAuth(Http http, ImageName image, ReadTools tools) {
        this.http = http;
        this.image = image;
        this.tools = tools;
    }

    HttpResponse<InputStream> get(URI address, Map<String, String> headers) throws IOException {
        String sent = currentAuthorization();
        HttpResponse<InputStream> response = http.get(address, withAuthorization(headers, sent));
        String challenge = response.headers().firstValue("WWW-Authenticate").orElse("");
        boolean fromRegistry = Http.sameOrigin(response.uri(), address);
        if (response.statusCode() != 401 || !(fromRegistry || isBearer(challenge))) {
            return response;
        }
        response.body().close();
        if (fromRegistry) {
            return http.get(address, withAuthorization(headers, renew(sent, challenge)));
        }
        // A redirect led to another server. That server must not get the registry's login, and it may know the
        // repository by another name, so its own scope counts.
        Map<String, String> parameters = parameters(challenge);
        String token = fetchToken(parameters, parameters.getOrDefault("scope", pullScope()), null);
        return http.get(response.uri(), withAuthorization(headers, "Bearer " + token));
    }

    private static boolean isBearer(String challenge) {
        return challenge.regionMatches(true, 0, "Bearer", 0, 6);
    }

    private static Map<String, String> withAuthorization(Map<String, String> headers, @Nullable String authorization) {
        Map<String, String> all = new HashMap<>(headers);
        if (authorization != null) {
            all.put("Authorization", authorization);
        }
        return all;
    }

    private synchronized @Nullable String currentAuthorization() {
        return authorization;
    }

    /** Replaces the refused Authorization header, unless another thread has already done so. */
    private synchronized String renew(@Nullable String refused, String challenge) throws IOException {
        if (authorization == null || authorization.equals(refused)) {
            Credentials login =
                    Credentials.find(image, tools.http().environment()).orElse(null);
            if (isBearer(challenge)) {
                authorization = "Bearer " + fetchToken(parameters(challenge), pullScope(), login);
            } else if (login != null) {
                authorization = login.basic();
            } else {
                throw new IOException("HTTP 401: " + image.host()
                        + " needs a login, and no auth file has one (docker login or podman login)");
            }
        }
        return authorization;
    }

    private String pullScope() {
        return "repository:" + image.repository() + ":pull";
    }

    /** Parses a challenge such as {@code Bearer realm="https://auth.example/token",service="registry"}. */
    private static Map<String, String> parameters(String challenge) {
        Map<String, String> parameters = new HashMap<>();
        Matcher match = PARAMETER.matcher(challenge);
        while (match.find()) {
            parameters.put(match.group(1).toLowerCase(Locale.ROOT), requireNonNullElse(match.group(2), match.group(3)));
        }
        return parameters;
    }

    private String fetchToken(Map<String, String> parameters, String scope, @Nullable Credentials login)
            throws IOException {
        URI realm = Http.parse(parameters.getOrDefault("realm", ""))
                .orElseThrow(() -> new IOException("the registry names no token service"));
        if (realm.getScheme().equals("http") && !tools.http().allowDowngrade()) {
            throw new IOException("the registry's token service uses plain HTTP (see --plain-http)");
        }
        String query = "service=" + URLEncoder.encode(parameters.getOrDefault("service", ""), UTF_8) + "&scope="
                + URLEncoder.encode(scope, UTF_8);
        Download.Opener request = range -> {
            if (login != null && login.isRefreshToken()) {
                String secret = URLEncoder.encode(login.secret(), UTF_8);
                return http.postForm(
                        realm, query + "&grant_type=refresh_token&client_id=rocm-audit&refresh_token=" + secret);
            }
            URI address = URI.create(realm + (realm.getRawQuery() == null ? "?" : "&") + query);
            return http.get(address, withAuthorization(range, login == null ? null : login.basic()));
        };
        try (InputStream body = new Download(http, request, count -> {})) {
            TokenResponse response = Json.read(tools.limits().readAll(body, "the token"), TokenResponse.class);
            String token = response.token().isEmpty() ? response.accessToken() : response.token();
            if (token.isEmpty() || token.chars().anyMatch(c -> c <= ' ' || c > '~')) {
                throw new IOException("it sent no usable token");
            }
            return token;
        } catch (IOException e) {
            throw Failures.within("token service", e);
        }
    }
}
