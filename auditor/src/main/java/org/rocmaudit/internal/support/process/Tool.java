package org.rocmaudit.internal.support.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;

/** Runs a helper program of the host, such as gpgv. Nothing from an audited input is ever run. */
public final class Tool {
    private static final int TIMEOUT_SECONDS = 60;

    private Tool() {}

    /** A program's exit status, and what it printed. */
    public record Result(int status, String output) {}

    public static Optional<Path> find(String name, Map<String, String> environment) {
        return Words.fields(environment.getOrDefault("PATH", ""), ':').stream()
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static Result run(List<String> command, byte[] input) throws IOException {
        return run(new ProcessBuilder(command), input, line -> {});
    }

    /** {@code warnings} gets each line of standard error, once the program has ended. */
    public static Result run(
            List<String> command, Path directory, Map<String, String> environment, Consumer<String> warnings)
            throws IOException {
        return run(withEnvironment(command, environment).directory(directory.toFile()), new byte[0], warnings);
    }

    /** Runs without a timeout. Standard output goes to the file, and the result holds standard error. */
    public static Result runInto(Path output, List<String> command, Map<String, String> environment)
            throws IOException {
        Process process = withEnvironment(command, environment)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.getOutputStream().close();
            String errors = Names.decode(process.getErrorStream().readAllBytes());
            return new Result(process.waitFor(), errors);
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        } finally {
            process.destroy();
        }
    }

    private static ProcessBuilder withEnvironment(List<String> command, Map<String, String> environment) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    private static Result run(ProcessBuilder builder, byte[] input, Consumer<String> warnings) throws IOException {
        Process process = builder.start();
        FutureTask<byte[]> errors = new FutureTask<>(process.getErrorStream()::readAllBytes);
        FutureTask<byte[]> output = new FutureTask<>(process.getInputStream()::readAllBytes);

        // A failed write is ignored: a program may exit without reading its input, and its status says why.
        FutureTask<Boolean> writeInput = new FutureTask<>(() -> {
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input);
                return true;
            }
        });
        Threads.daemon(output).start();
        Threads.daemon(errors).start();
        Threads.daemon(writeInput).start();
        try {
            byte[] printed = output.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
            Names.decode(errors.get(TIMEOUT_SECONDS, TimeUnit.SECONDS)).lines().forEach(warnings);
            return new Result(process.waitFor(), Names.decode(printed));
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(builder.command().get(0) + " did not finish", e);
        } catch (InterruptedException e) {
            throw Threads.interrupted();
        } finally {
            process.destroy();
        }
    }
}
