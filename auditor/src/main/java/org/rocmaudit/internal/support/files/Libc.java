package org.rocmaudit.internal.support.files;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Metadata;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;

/** The calls on files that the JDK lacks. None of them follows a symbolic link at the end of a path. */
public final class Libc {
    private static final int READ_ONLY = 0;
    private static final int SEEK_HOLE = 4;

    /** Linux allows no longer value of an attribute, and no longer list of their names. */
    private static final int MOST_ATTRIBUTE_BYTES = 1 << 16;

    /** The names are those of the C functions. JNA looks each up when it is first called. */
    private interface Functions extends Library {
        long llistxattr(byte[] path, byte @Nullable [] names, long size);

        long lgetxattr(byte[] path, byte[] name, byte[] value, long size);

        int lsetxattr(byte[] path, byte[] name, byte[] value, long size, int flags);

        int symlink(byte[] target, byte[] path);

        int mknod(byte[] path, int mode, long device);

        int utimensat(int directory, byte[] path, long[] times, int flags);

        int open(byte[] path, int flags);

        long lseek(int descriptor, long offset, int whence);

        int close(int descriptor);

        String strerror(int number);
    }

    private final Functions libc;

    public Libc() throws IOException {
        libc = NativeCode.load(Platform.C_LIBRARY_NAME, Functions.class);
    }

    private static byte[] string(String text) {
        return Names.encode(text + "\0");
    }

    private static byte[] string(Path path) {
        return string(Names.of(path));
    }

    private long checked(long result, Path path) throws FileSystemException {
        if (result < 0) {
            throw new FileSystemException(path.toString(), null, libc.strerror(Native.getLastError()));
        }
        return result;
    }

    /** Empty on a file system that has no extended attributes. */
    public Map<String, String> attributes(Path file) throws IOException {
        Map<String, String> attributes = new TreeMap<>();
        if (libc.llistxattr(string(file), null, 0) > 0) {
            byte[] buffer = new byte[MOST_ATTRIBUTE_BYTES];
            int listSize = (int) checked(libc.llistxattr(string(file), buffer, buffer.length), file);
            for (String name : Words.fields(Names.decode(buffer, 0, Math.max(0, listSize - 1)), '\0')) {
                long size = checked(libc.lgetxattr(string(file), string(name), buffer, buffer.length), file);
                attributes.put(name, Names.decode(buffer, 0, (int) size));
            }
        }
        return attributes;
    }

    public void setAttribute(Path file, String name, String value) throws FileSystemException {
        byte[] bytes = Names.encode(value);
        checked(libc.lsetxattr(string(file), string(name), bytes, bytes.length, 0), file);
    }

    /** The JDK would tidy the link's text, and so drop a doubled or final slash. */
    public Path createLink(Path link, String text) throws FileSystemException {
        checked(libc.symlink(string(text), string(link)), link);
        return link;
    }

    public Path createDevice(Path file, Metadata.Device device) throws FileSystemException {
        long number = ((long) device.major() << 8) | (device.minor() & 0xff) | ((device.minor() & ~0xffL) << 12);
        try {
            checked(libc.mknod(string(file), device.kind().modeBits, number), file);
        } catch (UnsatisfiedLinkError beforeGlibc233) {
            throw new FileSystemException(file.toString(), null, "this C library has no mknod");
        }
        return file;
    }

    /** The JDK opens a file to set its time, which blocks on a pipe, and it rounds the time of a link. */
    public void setTime(Path file, Instant time) throws FileSystemException {
        int workingDirectory = -100;
        int noFollow = 0x100;
        long[] accessAndChange = {time.getEpochSecond(), time.getNano(), time.getEpochSecond(), time.getNano()};
        checked(libc.utimensat(workingDirectory, string(file), accessAndChange, noFollow), file);
    }

    public boolean hasHoles(Path file, long size) throws FileSystemException {
        int descriptor = (int) checked(libc.open(string(file), READ_ONLY), file);
        long firstHole = libc.lseek(descriptor, 0, SEEK_HOLE);
        libc.close(descriptor);
        return firstHole >= 0 && firstHole < size;
    }
}
