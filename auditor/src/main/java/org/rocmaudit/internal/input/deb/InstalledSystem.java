package org.rocmaudit.internal.input.deb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.scan.DiskReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.HostFiles;

/** Reads single packages of a system on disk, by dpkg's file lists. For a scanned tree, see {@link DpkgDatabase}. */
public final class InstalledSystem {
    private static final String DATABASE = "var/lib/dpkg/";

    private final Path root;

    public InstalledSystem(Path root) {
        this.root = root;
    }

    public List<Stanza> packages() throws IOException {
        try {
            return ControlParser.parse(text(DATABASE + "status")).stream()
                    .filter(DpkgDatabase::isUnpacked)
                    .toList();
        } catch (IOException e) {
            throw Failures.within("/" + DATABASE + "status", e);
        }
    }

    public List<String> pathsOf(Stanza control) throws IOException {
        return infoFile(control, "list")
                .lines()
                .filter(path -> path.startsWith("/") && !path.equals("/."))
                .toList();
    }

    public DebPackage read(Stanza control, DiskReader disk) throws IOException {
        List<String> paths = pathsOf(control);
        // Where /usr is merged, /lib is a link on disk but a directory of the package.
        Set<String> parents = paths.stream().map(PosixPath::parent).collect(Collectors.toSet());
        List<Entry> entries = new ArrayList<>();
        for (String path : paths) {
            Path file = Names.below(root, path);
            if (parents.contains(path)) {
                entries.add(Entry.of(path, EntryType.DIRECTORY));
            } else if (Files.isSymbolicLink(file)) {
                entries.add(Entry.symlink(path, Names.of(Files.readSymbolicLink(file))));
            } else if (Files.isDirectory(file)) {
                entries.add(Entry.of(path, EntryType.DIRECTORY));
            } else if (Files.isRegularFile(file)) {
                entries.add(disk.read(path, file, Files.size(file)));
            }
        }
        return new DebPackage(control, PostinstLinks.keepIfRelevant(infoFile(control, "postinst")), entries);
    }

    /** The text of a file such as info/libfoo1:amd64.list, or empty if there is none. */
    private String infoFile(Stanza control, String extension) throws IOException {
        for (String name : List.of(control.packageName() + ":" + control.architecture(), control.packageName())) {
            String file = DATABASE + "info/" + name + "." + extension;
            if (Files.exists(root.resolve(file))) {
                return text(file);
            }
        }
        return "";
    }

    private String text(String file) throws IOException {
        return Names.decode(HostFiles.readAllBytes(root.resolve(file)));
    }
}
