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
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;

/** Runs a helper program of the host, such as gpgv. Nothing from an audited input is ever run. */
public final class Tool {
    private static final int TIMEOUT_SECONDS = 60;

    private Tool() {}

    /** How a program ended. */
    public record Result(int status, String output) {}

    public static Optional<Path> find(String name, Map<String, String> environment) {
        return Words.fields(environment.getOrDefault("PATH", ""), ':').stream()
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static Result run(List<String> command, byte[] input) throws IOException {
        return run(new ProcessBuilder(command), input);
    }

    public static Result run(List<String> command, Path directory, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return run(builder, new byte[0]);
    }

    /** For a program that may take long or print much. Its output goes to the file, and the result has its complaints. */
    public static Result runInto(Path output, List<String> command, Map<String, String> environment)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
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

    private static Result run(ProcessBuilder builder, byte[] input) throws IOException {
        Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        FutureTask<byte[]> output = new FutureTask<>(process.getInputStream()::readAllBytes);

        // A program may exit without reading its input; its status then tells what happened.
        FutureTask<Boolean> writeInput = new FutureTask<>(() -> {
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input);
                return true;
            }
        });
        Stream.of(output, writeInput).forEach(task -> Threads.daemon(task).start());
        try {
            byte[] printed = output.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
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
