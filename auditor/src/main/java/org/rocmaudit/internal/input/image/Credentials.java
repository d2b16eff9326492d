package org.rocmaudit.internal.input.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.http.Http;
import org.rocmaudit.internal.support.process.Tool;

/** A registry login from Podman's or Docker's auth files or credential helpers. Its toString hides the secret. */
record Credentials(String username, String secret) {
    /** The user name by which Docker's credential helpers mark the secret as an OAuth refresh token. */
    private static final String TOKEN_USER = "<token>";

    private static final String DOCKER_HUB_KEY = "https://index.docker.io/v1/";

    private record AuthFile(Map<String, Login> auths, Map<String, String> credHelpers, String credsStore) {}

    private record Login(String auth, String username, String password, String identityToken) {}

    boolean isRefreshToken() {
        return username.equals(TOKEN_USER);
    }

    String basic() {
        return Http.basicAuthorization(username + ":" + secret);
    }

    @Override
    public String toString() {
        return "(credentials)";
    }

    static Optional<Credentials> find(ImageName image, Map<String, String> environment) throws IOException {
        for (Path file : authFiles(environment)) {
            if (Files.isReadable(file)) {
                try {
                    AuthFile parsed = Json.read(HostFiles.readAllBytes(file), AuthFile.class);
                    Optional<Credentials> found = fromAuthFile(parsed, image, environment);
                    if (found.isPresent()) {
                        return found;
                    }
                } catch (IOException e) {
                    throw Failures.within(file.toString(), e);
                }
            }
        }
        return Optional.empty();
    }

    /** The files to search, in the order of containers-auth.json(5). */
    static List<Path> authFiles(Map<String, String> environment) {
        String runtime = environment.getOrDefault("XDG_RUNTIME_DIR", "");
        String home = environment.getOrDefault("HOME", "/nonexistent");
        String runtimeDirectory = runtime.isEmpty() ? "/run/containers/" + userId() : runtime + "/containers";
        return Stream.of(
                        environment.getOrDefault("REGISTRY_AUTH_FILE", ""),
                        runtimeDirectory + "/auth.json",
                        environment.getOrDefault("XDG_CONFIG_HOME", home + "/.config") + "/containers/auth.json",
                        environment.getOrDefault("DOCKER_CONFIG", home + "/.docker") + "/config.json")
                .filter(name -> !name.isEmpty())
                .map(Path::of)
                .toList();
    }

    private static String userId() {
        try {
            return Files.getAttribute(Path.of("/proc/self"), "unix:uid").toString();
        } catch (IOException | UnsupportedOperationException noProc) {
            return "unknown";
        }
    }

    private static Optional<Credentials> fromAuthFile(AuthFile file, ImageName image, Map<String, String> environment)
            throws IOException {
        String server = image.host().equals(ImageName.DOCKER_HUB) ? DOCKER_HUB_KEY : image.host();
        String helper = file.credHelpers()
                .getOrDefault(image.host(), file.credHelpers().getOrDefault(server, file.credsStore()));
        Optional<Credentials> fromHelper = fromHelper(helper, server, environment);
        if (fromHelper.isPresent()) {
            return fromHelper;
        }
        // A key is HOST, HOST/NAMESPACE and so on, or a URL of which only the host counts. The longest key wins.
        String repositoryPath = image.host() + "/" + image.repository() + "/";
        Login login = file.auths().entrySet().stream()
                .filter(entry -> entry.getKey().equals(server)
                        || repositoryPath.startsWith(entry.getKey().replaceFirst("^https?://([^/]*).*", "$1") + "/"))
                .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                .map(Map.Entry::getValue)
                .orElse(null);
        return login == null ? Optional.empty() : fromLogin(login);
    }

    private static Optional<Credentials> fromLogin(Login login) throws BadInputException {
        if (!login.identityToken().isEmpty()) {
            return Optional.of(new Credentials(TOKEN_USER, login.identityToken()));
        }
        if (login.auth().isEmpty()) {
            return login.username().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Credentials(login.username(), login.password()));
        }
        try {
            String pair = new String(Base64.getMimeDecoder().decode(login.auth()), UTF_8);
            int colon = pair.indexOf(':');
            return Optional.of(new Credentials(pair.substring(0, colon), pair.substring(colon + 1)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new BadInputException("an auth value is not USER:PASSWORD in base64");
        }
    }

    /** Asks the program docker-credential-HELPER. Empty if that is not installed or knows no login for the server. */
    private static Optional<Credentials> fromHelper(String helper, String server, Map<String, String> environment)
            throws IOException {
        Path program = helper.isEmpty() || helper.contains("/")
                ? null
                : Tool.find("docker-credential-" + helper, environment).orElse(null);
        if (program == null) {
            return Optional.empty();
        }
        Tool.Result result = Tool.run(List.of(program.toString(), "get"), server.getBytes(UTF_8));
        return result.status() == 0
                ? Optional.of(Json.read(result.output().getBytes(UTF_8), Credentials.class))
                : Optional.empty();
    }
}
