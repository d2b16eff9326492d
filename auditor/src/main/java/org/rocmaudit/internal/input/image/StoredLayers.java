package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;

/** The layers of an image as they are stored, for reading them a second time. Each is verified again. */
public record StoredLayers(List<Layer> layers, Rereader blobs, ReadTools tools) implements Rereader {
    /**
     * One layer, as the first reading found it.
     *
     * @param digest of the stored bytes
     * @param diffId the digest of the tar archive in them
     */
    public record Layer(LayerClaim claim, Digest digest, Digest diffId, long size, Map<String, String> annotations) {}

    /** Receives the stored bytes of the layer with this index. */
    @FunctionalInterface
    public interface BlobVisitor {
        void layer(int index, Cursor stored) throws IOException;
    }

    @Override
    public void read(Set<Member> wanted, Visitor visitor) throws IOException {
        readBlobs(
                wanted.stream().map(Member::layer).collect(Collectors.toSet()),
                (index, stored) -> readEntries(index, stored, (entry, content) -> {
                    Member member = new Member(index, entry.path());
                    if (entry.type() == EntryType.FILE && wanted.contains(member)) {
                        visitor.file(member, content);
                    }
                }));
    }

    /** Visits each of these layers once, in the order in which they are stored. */
    public void readBlobs(Set<Integer> indexes, BlobVisitor visitor) throws IOException {
        Set<Integer> pending = new TreeSet<>(indexes);
        // An image may list one blob several times, and each time needs a pass of its own.
        while (!pending.isEmpty()) {
            Map<Member, Integer> pass = new HashMap<>();
            pending.forEach(index ->
                    pass.putIfAbsent(new Member(0, layers.get(index).claim().name()), index));
            pending.removeAll(pass.values());
            blobs.read(Set.copyOf(pass.keySet()), (blob, stored) -> {
                Integer index = pass.remove(blob);
                if (index != null) {
                    tools.progress().expect(layers.get(index).size());
                    try {
                        visitor.layer(index, stored);
                    } catch (BadInputException e) {
                        throw e.within("layer " + (index + 1));
                    }
                }
            });
            if (!pass.isEmpty()) {
                throw new BadInputException(
                        "layer " + (Collections.min(pass.values()) + 1) + " was gone at the second reading");
            }
        }
    }

    /** Visits all the entries of a layer, whiteouts included, in the same order as at the first reading. */
    public void readEntries(int index, Cursor stored, TarReader.Visitor visitor) throws IOException {
        ScannedLayer.scan(stored, layers.get(index).claim(), tools.files(), (entry, content) -> {
            visitor.member(entry, content);
            return () -> entry;
        });
    }
}
