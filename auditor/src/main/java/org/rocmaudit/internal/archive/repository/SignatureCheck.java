package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.files.Scratch;
import org.rocmaudit.internal.support.process.Tool;

/** Verifies a detached OpenPGP signature with gpgv or sqv. As for apt, one good signature from a known key suffices. */
final class SignatureCheck {
    private SignatureCheck() {}

    static void verify(byte[] data, byte[] signature, Trust trust, Map<String, String> environment) throws IOException {
        Optional<Path> gpgv = Tool.find("gpgv", environment);
        Path program = gpgv.or(() -> Tool.find("sqv", environment))
                .orElseThrow(
                        () -> new IOException("verifying it needs gpgv or sqv; install one, or pass --allow-unsigned"));
        byte[] keys = joined(trust.keyrings().isEmpty() ? systemKeyrings() : trust.keyrings());
        try (Scratch.Folder directory = new Scratch.Folder()) {
            List<Path> files = Stream.of("keyring.gpg", "Release.gpg", "Release")
                    .map(directory::resolve)
                    .toList();
            List<byte[]> contents = List.of(keys, signature, data);
            List<String> command = new ArrayList<>(List.of(program.toString()));
            command.addAll(
                    gpgv.isPresent()
                            ? List.of("--homedir", directory.resolve("").toString(), "--status-fd", "1", "--keyring")
                            : List.of("--keyring"));
            for (int i = 0; i < files.size(); i++) {

                command.add(Files.write(files.get(i), contents.get(i)).toString());
            }
            judge(Tool.run(command, new byte[0]), gpgv.isPresent());
        }
    }

    static byte[] joined(List<Path> keyrings) throws IOException {
        ByteArrayOutputStream keys = new ByteArrayOutputStream();
        for (Path keyring : keyrings) {
            try {
                keys.write(binary(Files.readAllBytes(keyring)));
            } catch (IOException e) {
                throw Failures.within(keyring.toString(), e);
            }
        }
        return keys.toByteArray();
    }

    private static void judge(Tool.Result result, boolean gpgv) throws BadInputException {
        Set<String> statuses = result.output()
                .lines()
                .map(Words::split)
                .filter(words -> words.size() > 1)
                .map(words -> words.get(1))
                .collect(Collectors.toSet());
        if (statuses.contains("BADSIG")) {
            throw new BadInputException("bad signature: the file is not what was signed");
        }
        if (gpgv ? !statuses.contains("GOODSIG") : result.status() != 0) {
            throw new BadInputException("no good signature by a key of the keyring (see --keyring)");
        }
    }

    /** gpgv reads no armoured keyring. */
    private static byte[] binary(byte[] keyring) throws BadInputException {
        String text = new String(keyring, ISO_8859_1);
        if (!text.contains("-----BEGIN PGP PUBLIC KEY BLOCK")) {
            return keyring;
        }
        ByteArrayOutputStream keys = new ByteArrayOutputStream();
        StringBuilder block = new StringBuilder();
        for (String line : text.lines().map(String::strip).toList()) {
            if (line.startsWith("-----END")) {
                try {
                    keys.writeBytes(Base64.getDecoder().decode(block.toString()));
                } catch (IllegalArgumentException e) {
                    throw new BadInputException("the armoured key is damaged");
                }
            } else if (line.startsWith("-----BEGIN")) {
                block.setLength(0);
            } else if (!line.contains(":") && !(line.startsWith("=") && line.length() == 5)) {
                block.append(line);
            }
        }
        return keys.toByteArray();
    }

    private static List<Path> systemKeyrings() {
        Stream<File> fixed = Stream.of(
                        "/usr/share/keyrings/debian-archive-keyring.gpg",
                        "/usr/share/keyrings/ubuntu-archive-keyring.gpg",
                        "/etc/apt/trusted.gpg")
                .map(File::new);
        File[] trusted = requireNonNullElse(new File("/etc/apt/trusted.gpg.d").listFiles(), new File[0]);
        return Stream.concat(fixed, Stream.of(trusted))
                .filter(file -> file.canRead()
                        && (file.getName().endsWith(".gpg") || file.getName().endsWith(".asc")))
                .map(File::toPath)
                .toList();
    }
}
