package org.rocmaudit.internal.extract.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Names;

/** Writes a tar archive that depends on nothing but its files: no time, and no owner but root. */
final class TarSink implements Sink {
    private final TarArchiveOutputStream tar;
    /** Some programs apply a hard link's mode to the file, which has come just before it. */
    private int lastMode;

    private final boolean isLayer;

    private TarSink(OutputStream out, boolean isLayer) {
        this.isLayer = isLayer;
        // With this encoding and GNU's long names, a name keeps its bytes whatever they are.
        tar = new TarArchiveOutputStream(out, ISO_8859_1.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
    }

    static void write(OutputStream out, boolean isLayer, Filler filler) throws IOException {
        BufferedOutputStream buffered = new BufferedOutputStream(out, 1 << 16);
        TarSink sink = new TarSink(buffered, isLayer);
        filler.fill(sink);
        sink.tar.finish();
        buffered.flush();
    }

    private static String raw(String text) {
        return new String(Names.encode(text), ISO_8859_1);
    }

    private void start(String path, byte type, int mode, long size, String link) throws IOException {
        if (isLayer && path.contains("/.wh.")) {
            throw new BadInputException(path + " cannot be in an image, where such a name deletes a file");
        }
        TarArchiveEntry entry = new TarArchiveEntry(raw(path.substring(1)), type, true);
        entry.setMode(mode);
        entry.setModTime(0);
        entry.setSize(size);
        entry.setLinkName(raw(link));
        tar.putArchiveEntry(entry);
    }

    @Override
    public void directory(String path, int mode) throws IOException {
        start(path + "/", TarConstants.LF_DIR, mode, 0, "");
        tar.closeArchiveEntry();
    }

    @Override
    public void file(String path, int mode, long size, InputStream content) throws IOException {
        lastMode = mode;
        start(path, TarConstants.LF_NORMAL, mode, size, "");
        content.transferTo(tar);
        tar.closeArchiveEntry();
    }

    @Override
    public void hardLink(String path, String existing) throws IOException {
        start(path, TarConstants.LF_LINK, lastMode, 0, existing.substring(1));
        tar.closeArchiveEntry();
    }

    @Override
    public void symlink(String path, String target) throws IOException {
        start(path, TarConstants.LF_SYMLINK, 0777, 0, target);
        tar.closeArchiveEntry();
    }
}
