package org.rocmaudit.internal.input.deb;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.scan.ArReader;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads a .deb, .ddeb or .udeb in one pass. */
public final class DebReader {
    private final FileScanner files;
    private final Limits limits;
    private @Nullable Stanza control;
    private String postinst = "";
    private @Nullable List<Entry> entries;

    private DebReader(FileScanner files) {
        this.files = files;
        this.limits = files.context().limits();
    }

    public static DebPackage read(Cursor deb, FileScanner files) throws IOException {
        DebReader reader = new DebReader(files);
        Stanza control = reader.readMembers(deb, /* withData= */ true);
        if (reader.entries == null) {
            throw new BadInputException("truncated: the package has no data.tar member");
        }
        return new DebPackage(control, reader.postinst, reader.entries);
    }

    /** Reads only the control file. Skipping data.tar is quick where the cursor can seek. */
    public static Stanza readControl(Cursor deb, FileScanner files) throws IOException {
        return new DebReader(files).readMembers(deb, /* withData= */ false);
    }

    public static Stanza parseControl(byte[] content) throws IOException {
        try {
            List<Stanza> stanzas = ControlParser.parse(Names.decodeTextFile(content));
            if (stanzas.size() != 1 || stanzas.get(0).packageName().isEmpty()) {
                throw new BadInputException(stanzas.size() > 1 ? "a blank line splits it" : "it has no Package field");
            }
            return stanzas.get(0);
        } catch (BadInputException e) {
            throw e.within("control");
        }
    }

    private Stanza readMembers(Cursor deb, boolean withData) throws IOException {
        if (!ArReader.isPackage(deb.peek(64))) {
            throw new BadInputException("not a Debian package");
        }
        MemberOrder order = new MemberOrder();
        ArReader.read(deb, limits, (name, content) -> {
            if (name.equals("debian-binary") && !Binary.has(content.peek(2), 0, "2.")) {
                throw BadInputException.unknown("this version of the package format");
            }
            boolean isControl = name.startsWith("control.tar");
            boolean isData = name.startsWith("data.tar");
            if ((isControl && control != null) || (isData && entries != null)) {
                throw new BadInputException("the package has this member twice");
            }
            order.checkNext(name, content.peek(16));
            if (isControl) {
                files.context().decompressor().read(content, this::readControlMember);
            } else if (isData && withData) {
                entries = ArchiveScanner.tar(content, files);
            }
        });
        if (control == null) {
            throw new BadInputException("truncated: the package has no control file");
        }
        return control;
    }

    private Cursor readControlMember(Cursor tar) throws IOException {
        TarReader.read(tar, limits, (entry, content) -> {
            if (entry.path().equals("/control")) {
                control = parseControl(limits.readAll(content, "control"));
            } else if (entry.path().equals("/postinst")) {
                String script = Names.decode(limits.readAll(content, "postinst"));
                postinst = PostinstLinks.keepIfRelevant(script);
            }
        });
        return tar;
    }
}
