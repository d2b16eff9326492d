package org.rocmaudit.internal.slim.extract;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.function.IOBiConsumer;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads the input a second time to get the content of the chosen files, since the first pass keeps only facts. */
record SecondReading(PlacedInput input, Placement placement) {
    /** Passes each file to the receiver once, with all its hard links. */
    void copy(List<Node> files, IOBiConsumer<List<Node>, Cursor> receiver) throws IOException {
        IdentityHashMap<Entry, List<Node>> pending = new IdentityHashMap<>();
        files.forEach(file -> pending.computeIfAbsent(file.entry(), entry -> new ArrayList<>())
                .add(file));
        Map<Rereader.Member, Deque<Entry>> expected = expected(pending.keySet());
        if (!expected.isEmpty()) {
            Objects.requireNonNull(input.source()).rereader().read(expected.keySet(), (member, content) -> {
                Entry entry = Objects.requireNonNull(expected.get(member)).poll();
                List<Node> names = entry == null ? null : pending.remove(entry);
                if (entry != null && names != null) {
                    if (content.length() != entry.size()) {
                        throw new BadInputException(member.path() + " changed while it was read");
                    }
                    receiver.accept(names, content);
                }
            });
        }
        if (!pending.isEmpty()) {
            throw new BadInputException(pending.values().iterator().next().get(0) + " was gone at the second reading");
        }
    }

    /** An archive may hold one path several times, so each wanted path has all its entries, in their order. */
    private Map<Rereader.Member, Deque<Entry>> expected(Set<Entry> wanted) {
        Map<Rereader.Member, Deque<Entry>> expected = new HashMap<>();
        Set<Entry> notYetSeen = Collections.newSetFromMap(new IdentityHashMap<>());
        notYetSeen.addAll(wanted);
        for (int layer = 0; layer < input.layers().size(); layer++) {
            List<Entry> entries = input.layers().get(layer).entries();
            for (Entry entry : entries) {
                if (notYetSeen.remove(entry)) {
                    expected.put(member(layer, entry), new ArrayDeque<>());
                }
            }
            for (Entry entry : entries) {
                Deque<Entry> samePath = entry.type() == EntryType.FILE ? expected.get(member(layer, entry)) : null;
                if (samePath != null) {
                    samePath.add(entry);
                }
            }
        }
        // A directory that is read on demand has no list of its entries, and each path only once.
        notYetSeen.forEach(entry -> expected.put(member(0, entry), new ArrayDeque<>(List.of(entry))));
        return expected;
    }

    private Rereader.Member member(int layer, Entry entry) {
        return new Rereader.Member(
                layer, input.subject().kind().isMovable() ? placement.pathInInput(entry.path()) : entry.path());
    }
}
