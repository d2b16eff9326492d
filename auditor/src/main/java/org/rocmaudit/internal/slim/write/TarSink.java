package org.rocmaudit.internal.slim.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.UnixOwner;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;

/** Writes a reproducible tar archive: all times are zero, and owners are given only by number. */
final class TarSink implements Sink {
    private static final Access DEFAULT_ACCESS = new Access(0777, UnixOwner.ROOT);

    private final TarArchiveOutputStream tar;
    /** A hard link follows its file and repeats its access, since some programs apply the link's to the file. */
    private Access lastFileAccess = DEFAULT_ACCESS;

    private final boolean isLayer;

    private TarSink(OutputStream out, boolean isLayer) {
        this.isLayer = isLayer;
        // With this encoding and GNU's long names, a name keeps its bytes whatever they are.
        tar = new TarArchiveOutputStream(out, ISO_8859_1.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
    }

    static void writeArchive(OutputStream out, Filler filler) throws IOException {
        write(out, /* isLayer= */ false, filler);
    }

    /** Refuses the names that an image would take for whiteouts. */
    static void writeLayer(OutputStream out, Filler filler) throws IOException {
        write(out, /* isLayer= */ true, filler);
    }

    private static void write(OutputStream out, boolean isLayer, Filler filler) throws IOException {
        BufferedOutputStream buffered = new BufferedOutputStream(out, 1 << 16);
        TarSink sink = new TarSink(buffered, isLayer);
        filler.fill(sink);
        sink.tar.finish();
        buffered.flush();
    }

    private static String asLatin1(String text) {
        return new String(Names.encode(text), ISO_8859_1);
    }

    private void startEntry(String path, byte type, Access access, long size, String link) throws IOException {
        if (isLayer && path.contains("/.wh.")) {
            throw new BadInputException(path + " cannot be in an image, where such a name deletes a file");
        }
        if (!access.owner().attributes().isEmpty()) {
            writeAttributes(access.owner().attributes());
        }
        TarArchiveEntry entry = new TarArchiveEntry(asLatin1(path.substring(1)), type, true);
        entry.setMode(access.mode());
        entry.setUserId(Integer.toUnsignedLong(access.owner().user()));
        entry.setGroupId(Integer.toUnsignedLong(access.owner().group()));
        entry.setModTime(0);
        entry.setSize(size);
        entry.setLinkName(asLatin1(link));
        tar.putArchiveEntry(entry);
    }

    /**
     * Writes the PAX header by hand: commons-compress would encode values as UTF-8, but a file capability is binary.
     */
    private void writeAttributes(Map<String, String> attributes) throws IOException {
        StringBuilder records = new StringBuilder();
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            String rest = " " + TarReader.ATTRIBUTE + asLatin1(attribute.getKey()) + "="
                    + asLatin1(attribute.getValue()) + "\n";
            // A record is "LENGTH key=value\n". LENGTH counts its own digits, which can add a digit: 98 becomes 101.
            int estimate = rest.length() + String.valueOf(rest.length()).length();
            records.append(rest.length() + String.valueOf(estimate).length()).append(rest);
        }
        startEntry("/PaxHeader", TarConstants.LF_PAX_EXTENDED_HEADER_LC, DEFAULT_ACCESS, records.length(), "");
        tar.write(records.toString().getBytes(ISO_8859_1));
        tar.closeArchiveEntry();
    }

    @Override
    public void directory(String path, Access access) throws IOException {
        startEntry(path + "/", TarConstants.LF_DIR, access, 0, "");
        tar.closeArchiveEntry();
    }

    @Override
    public void file(String path, Access access, long size, InputStream content) throws IOException {
        lastFileAccess = access;
        startEntry(path, TarConstants.LF_NORMAL, access, size, "");
        content.transferTo(tar);
        tar.closeArchiveEntry();
    }

    @Override
    public void hardLink(String path, String existing) throws IOException {
        startEntry(path, TarConstants.LF_LINK, lastFileAccess, 0, existing.substring(1));
        tar.closeArchiveEntry();
    }

    @Override
    public void symlink(String path, String target) throws IOException {
        startEntry(path, TarConstants.LF_SYMLINK, DEFAULT_ACCESS, 0, target);
        tar.closeArchiveEntry();
    }
}
