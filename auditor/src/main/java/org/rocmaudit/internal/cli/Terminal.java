package org.rocmaudit.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.AtomicFile;
import org.rocmaudit.internal.support.files.HostFiles;
import org.rocmaudit.internal.support.http.Http;

/** The streams, environment and working directory of a run. Tests supply their own. */
public record Terminal(
        InputStream in,
        OutputStream out,
        OutputStream err,
        Map<String, String> environment,
        Path workingDirectory,
        boolean outIsTerminal,
        boolean errIsTerminal) {

    public static Terminal ofProcess() {
        // System.out would hide a full disk or a closed pipe.
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                Path.of("").toAbsolutePath(),
                isTerminal(1),
                isTerminal(2));
    }

    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return false;
        }
    }

    boolean isDumb() {
        return "dumb".equals(environment.get("TERM"));
    }

    boolean wantsColour() {
        return outIsTerminal
                && !isDumb()
                && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    void print(String text) throws IOException {
        print(text.getBytes(UTF_8));
    }

    void print(byte[] bytes) throws IOException {
        try {
            out.write(bytes);
            out.flush();
        } catch (IOException e) {
            throw Failures.within("cannot write to standard output", e);
        }
    }

    /** Whether standard output or standard error goes to this file. */
    boolean isOwnStream(Path file) {
        return isOpenAs(1, file) || isOpenAs(2, file);
    }

    /** Replaces a file, or adds to standard output or standard error if that goes to it. */
    void writeFile(Path file, byte[] bytes) throws IOException {
        if (isOwnStream(file)) {
            OutputStream stream = isOpenAs(1, file) ? out : err;
            stream.write(bytes);
            stream.flush();
        } else {
            AtomicFile.write(file, bytes);
        }
    }

    private static boolean isOpenAs(int descriptor, Path file) {
        try {
            return Files.isSameFile(file, Path.of("/proc/self/fd/" + descriptor));
        } catch (IOException absent) {
            return false;
        }
    }

    /** Writes a message as one line on standard error. */
    void say(String message) {
        status("rocm-audit: " + Printable.of(Http.withoutCredentials(message)) + "\n");
    }

    /** Writes to standard error as it is. A failure is ignored, as there is nowhere left to report it. */
    void status(String text) {
        PrintStream neverFails = new PrintStream(err, false, UTF_8);
        neverFails.print(text);
        neverFails.flush();
    }

    Path resolve(String path) {
        return workingDirectory.resolve(path);
    }

    /** Reads a file that an option names. A failure counts as a mistake of usage. */
    String readText(String path) {
        try {
            return Names.decodeTextFile(HostFiles.readAllBytes(resolve(path)));
        } catch (IOException e) {
            throw new UsageException(Failures.describe(path, e));
        }
    }
}
