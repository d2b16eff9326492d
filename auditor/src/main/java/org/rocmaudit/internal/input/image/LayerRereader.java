package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads chosen files of an image a second time. Only their layers are read, and are verified again. */
record LayerRereader(List<LayerClaim> claims, Rereader blobs, ReadTools tools) implements Rereader {
    @Override
    public void read(Set<Member> wanted, Visitor visitor) throws IOException {
        Map<Member, Set<Integer>> layersByBlob = new HashMap<>();
        for (Member member : wanted) {
            layersByBlob
                    .computeIfAbsent(new Member(0, claims.get(member.layer()).name()), blob -> new TreeSet<>())
                    .add(member.layer());
        }
        blobs.read(
                layersByBlob.keySet(),
                (blob, stored) -> readBlob(stored, Objects.requireNonNull(layersByBlob.get(blob)), wanted, visitor));
    }

    /** One blob serves as several {@code layers} if the image lists it more than once. */
    private void readBlob(Cursor stored, Set<Integer> layers, Set<Member> wanted, Visitor visitor) throws IOException {
        int first = layers.iterator().next();
        tools.progress().expect(Math.max(0, claims.get(first).size()));
        try {
            ScannedLayer.scan(stored, claims.get(first), tools.files(), (entry, content) -> {
                for (int layer : layers) {
                    Member member = new Member(layer, entry.path());
                    if (entry.type() == EntryType.FILE && wanted.contains(member)) {
                        visitor.file(member, content);
                        break;
                    }
                }
                return entry;
            });
        } catch (BadInputException e) {
            throw e.within("layer " + (first + 1));
        }
    }
}
