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

/** Reads again only the layers that hold a wanted file, and verifies their digests again. */
record LayerRereader(List<LayerClaim> claims, Rereader blobs, ReadTools tools) implements Rereader {
    @Override
    public void read(Set<Member> wanted, Visitor visitor) throws IOException {
        Map<Member, Set<Integer>> layersByBlob = new HashMap<>();
        for (Member member : wanted) {
            layersByBlob
                    .computeIfAbsent(new Member(0, claims.get(member.layer()).name()), blob -> new TreeSet<>())
                    .add(member.layer());
        }
        blobs.read(layersByBlob.keySet(), (blob, stored) -> {
            Set<Integer> layers = Objects.requireNonNull(layersByBlob.get(blob));
            int first = layers.iterator().next();
            tools.progress().expect(Math.max(0, claims.get(first).size()));
            try {
                ScannedLayer.scan(stored, claims.get(first), tools.files(), (entry, content) -> {
                    Member member = layers.stream()
                            .map(layer -> new Member(layer, entry.path()))
                            .filter(wanted::contains)
                            .findFirst()
                            .orElse(null);
                    if (member != null && entry.type() == EntryType.FILE) {
                        visitor.file(member, content);
                    }
                    return entry;
                });
            } catch (BadInputException e) {
                throw e.within("layer " + (first + 1));
            }
        });
    }
}
