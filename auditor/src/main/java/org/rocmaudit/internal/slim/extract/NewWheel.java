package org.rocmaudit.internal.slim.extract;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.slim.write.Sink;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Digest;

/**
 * Makes a wheel of the files that pass through it. Each gets back the path that it had in the input's zip, the version
 * becomes the one in the destination's name, and RECORD is corrected to list what was written.
 */
final class NewWheel implements Sink {
    private static final String DIST_INFO = Owners.DIST_INFO;

    private final Content.Wheel source;
    private final Sink zip;
    private final Changes changes;
    private final PackageRecords records;
    private final Limits limits;
    private final WheelName name;
    /** The input's .dist-info directory, such as /demo-1.0.dist-info. */
    private final String info;

    private final boolean renames;
    /** A row for each file that was written, by its path in the new zip. */
    private final Map<String, PipRecord.Row> written = new LinkedHashMap<>();
    /** RECORD and its signatures, which wait until all else is known. */
    private final SortedMap<String, HeldBack> heldBack = new TreeMap<>();

    private record HeldBack(Entry entry, String text) {}

    NewWheel(Content.Wheel source, String fileName, Sink zip, Changes changes, PackageRecords records, Limits limits)
            throws BadInputException {
        this.source = source;
        this.zip = zip;
        this.changes = changes;
        this.records = records;
        this.limits = limits;
        name = WheelName.of(fileName);
        List<String> directories = source.entries().stream()
                .map(entry -> topOf(entry.path()))
                .filter(top -> top.endsWith(DIST_INFO))
                .distinct()
                .toList();
        if (directories.size() != 1) {
            throw new BadInputException(
                    "pip takes only a wheel with one .dist-info directory, and this has " + directories.size());
        }
        info = directories.get(0);
        WheelName old = WheelName.of(info.substring(1, info.length() - DIST_INFO.length()));
        if (!name.hasProjectOf(old)) {
            throw mismatch(old);
        }
        renames = name.isLocalVersionOf(old);
    }

    private UsageException mismatch(WheelName actual) {
        return new UsageException("--to names " + name + ", but the wheel is " + actual
                + ", so pip would reject it; only a local version, as in +gfx1100, may be added or replaced");
    }

    private static String topOf(String path) {
        int end = path.indexOf('/', 1);
        return end < 0 ? path : path.substring(0, end);
    }

    private String renamed(String pathInZip) {
        String top = topOf(pathInZip);
        String suffix = top.equals(info) ? DIST_INFO : top.equals(info.replace(DIST_INFO, ".data")) ? ".data" : null;
        return renames && suffix != null ? "/" + name + suffix + pathInZip.substring(top.length()) : pathInZip;
    }

    @Override
    public void add(Entry entry, InputStream content) throws IOException {
        String path = entry.path();
        if (path.equals(info + "/RECORD")
                || (PipRecord.isSignature(path) && PosixPath.parent(path).equals(info))) {
            heldBack.put(path, new HeldBack(entry, Names.decode(limits.readAll(content, path))));
        } else if (path.equals(info + "/METADATA")) {
            writeText(entry, withVersion(Names.decode(limits.readAll(content, path))));
        } else if (entry.type() != EntryType.DIRECTORY || entry.modified().isPresent()) {
            // A directory without a time is one that the input does not list either.
            write(entry, content);
        }
    }

    private String withVersion(String metadata) throws BadInputException {
        MatchResult version = header("Version", metadata);
        WheelName old = new WheelName(header("Name", metadata).group(1), version.group(1));
        if (!name.hasProjectOf(old) || !(name.hasVersionOf(old) || name.isLocalVersionOf(old))) {
            throw mismatch(old);
        }
        if (name.hasVersionOf(old)) {
            return metadata;
        }
        changes.note(Changes.Action.REWRITTEN, info + "/METADATA");
        return metadata.substring(0, version.start(1)) + name.version() + metadata.substring(version.end(1));
    }

    private static MatchResult header(String field, String metadata) throws BadInputException {
        String headers = metadata.split("\r?\n\r?\n", 2)[0];
        return Pattern.compile("(?im)^" + field + ":[ \\t]*(\\S+)")
                .matcher(headers)
                .results()
                .findFirst()
                .orElseThrow(() -> new BadInputException("the wheel's METADATA has no " + field));
    }

    private void writeText(Entry entry, String text) throws IOException {
        byte[] content = Names.encode(text);
        write(entry.withSize(content.length), new ByteArrayInputStream(content));
    }

    private void write(Entry entry, InputStream content) throws IOException {
        String path = renamed(source.pathInZip(entry.path()));
        MessageDigest sha256 = Digest.engine("sha256");
        zip.add(entry.movedTo(path), new DigestInputStream(content, sha256));
        if (entry.type() == EntryType.FILE) {
            written.put(path, PipRecord.Row.of(path.substring(1), sha256.digest(), entry.size()));
        }
    }

    /** Writes RECORD, and puts the list of changes in terms of the two zip files. */
    void finish() throws IOException {
        if (!written.containsKey(renamed(info + "/WHEEL")) || !written.containsKey(renamed(info + "/METADATA"))) {
            throw new BadInputException("a wheel needs its .dist-info/WHEEL and METADATA");
        }
        String path = info + "/RECORD";
        HeldBack found = heldBack.remove(path);
        HeldBack old = requireNonNullElse(
                found, new HeldBack(Entry.file(path, 0, FileFacts.NONE).withMode(0644), ""));
        String text = correctedRecord(old.text());
        boolean isSame = text.equals(old.text());
        if (found == null) {
            changes.note(Changes.Action.ADDED, renamed(path));
        } else if (!isSame) {
            changes.note(Changes.Action.REWRITTEN, path);
        }
        writeText(
                old.entry(),
                isSame ? text : PipRecord.withoutSignatures(text, renamed(path).substring(1)));
        for (HeldBack signature : heldBack.values()) {
            if (isSame) {
                writeText(signature.entry(), signature.text());
            } else {
                records.dropSignature(
                        signature.entry().path(), signature.entry().path());
            }
        }
        changes.respell(source::pathInZip);
        for (Entry entry : source.entries()) {
            String before = source.pathInZip(entry.path());
            if (!renamed(before).equals(before)) {
                changes.noteRenamed(before, renamed(before));
            }
        }
    }

    private String correctedRecord(String old) {
        String ownPath = renamed(info + "/RECORD");
        Map<String, PipRecord.Row> unlisted = new LinkedHashMap<>(written);
        unlisted.put(ownPath, new PipRecord.Row(ownPath.substring(1), "", ""));
        String text = PipRecord.corrected(old, row -> {
            String path = renamed("/" + row.path());
            PipRecord.Row actual = unlisted.remove(path);
            boolean needsNoHash = path.endsWith("/") || heldBack.containsKey("/" + row.path());
            return needsNoHash || (actual != null && row.agreesWith(actual))
                    ? Optional.of(row.movedTo(path.substring(1)))
                    : Optional.ofNullable(actual);
        });
        String ending = old.contains("\r\n") ? "\r\n" : "\n";
        String added =
                unlisted.values().stream().map(row -> row.asLine() + ending).collect(Collectors.joining());
        return text + (added.isEmpty() || text.isEmpty() || text.endsWith("\n") ? "" : ending) + added;
    }
}
