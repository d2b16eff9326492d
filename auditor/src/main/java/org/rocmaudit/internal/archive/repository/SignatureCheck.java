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
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.process.Tool;

/** Verifies a detached OpenPGP signature with gpgv or sqv. As for apt, one good signature from a known key suffices. */
final class SignatureCheck {
    private SignatureCheck() {}

    static void verify(byte[] data, byte[] signature, Trust trust, Map<String, String> environment) throws IOException {
        Optional<Path> gpgv = Tool.find("gpgv", environment);
        Path program = gpgv.or(() -> Tool.find("sqv", environment))
                .orElseThrow(
                        () -> new IOException("verifying it needs gpgv or sqv; install one, or pass --allow-unsigned"));
        byte[] keys = joinKeyrings(trust.keyrings().isEmpty() ? systemKeyrings() : trust.keyrings());
        try (TempFiles.Folder directory = new TempFiles.Folder()) {
            List<String> command = new ArrayList<>(List.of(program.toString()));
            if (gpgv.isPresent()) {
                command.addAll(List.of("--homedir", directory.resolve("").toString(), "--status-fd", "1"));
            }
            command.add("--keyring");
            command.add(Files.write(directory.resolve("keyring.gpg"), keys).toString());
            command.add(Files.write(directory.resolve("Release.gpg"), signature).toString());
            command.add(Files.write(directory.resolve("Release"), data).toString());
            Tool.Result result = Tool.run(command, new byte[0]);
            Set<String> statuses = statusKeywords(result.output());
            if (statuses.contains("BADSIG")) {
                throw new BadInputException("bad signature: the file is not what was signed");
            }
            // gpgv's exit status demands that every signature be good, so its status lines decide.
            boolean hasGoodSignature = gpgv.isPresent() ? statuses.contains("GOODSIG") : result.status() == 0;
            if (!hasGoodSignature) {
                throw new BadInputException("no good signature by a key of the keyring (see --keyring)");
            }
        }
    }

    /** Concatenates keyring files into one binary keyring. */
    static byte[] joinKeyrings(List<Path> keyrings) throws IOException {
        ByteArrayOutputStream keys = new ByteArrayOutputStream();
        for (Path keyring : keyrings) {
            try {
                keys.write(dearmor(HostFiles.readAllBytes(keyring)));
            } catch (IOException e) {
                throw Failures.within(keyring.toString(), e);
            }
        }
        return keys.toByteArray();
    }

    /** The second word of each of gpgv's status lines, as in "[GNUPG:] GOODSIG ...". */
    private static Set<String> statusKeywords(String output) {
        return output.lines()
                .map(Words::split)
                .filter(words -> words.size() > 1)
                .map(words -> words.get(1))
                .collect(Collectors.toSet());
    }

    /** gpgv reads no armoured keyring. */
    private static byte[] dearmor(byte[] keyring) throws BadInputException {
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
            } else if (!isArmorHeaderOrChecksum(line)) {
                block.append(line);
            }
        }
        return keys.toByteArray();
    }

    private static boolean isArmorHeaderOrChecksum(String line) {
        return line.contains(":") || (line.startsWith("=") && line.length() == 5);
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
