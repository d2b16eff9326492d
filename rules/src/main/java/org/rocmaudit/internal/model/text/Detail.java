package org.rocmaudit.internal.model.text;

import java.util.List;
import java.util.Optional;

/** Data that explains an answer. Code compares the data; only a report puts it into words. */
public interface Detail {
    String describe();

    /** What to do, where the detail knows that better than its cause does. */
    default Optional<String> ownRemedy() {
        return Optional.empty();
    }

    /** The bundles, kernel files or libraries that are lacking, where the detail is about such. */
    default List<String> parts() {
        return List.of();
    }
}
