package org.rocmaudit.internal.read.image;

import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.facts.Entry;

/** An image as facts: its layers, base first, its architecture and its environment. */
public record Image(List<Layer> layers, String architecture, Map<String, String> environment) {
    /** One layer's entries, whiteouts included, and how to name it in a finding. */
    public record Layer(String description, List<Entry> entries) {}
}
