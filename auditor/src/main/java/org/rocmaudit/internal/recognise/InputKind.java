package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.read.Content;

/** One kind of input. It either yields content, or unwraps one level and hands the rest back to be recognised. */
abstract class InputKind<S extends Source> {
    private final Class<S> shape;

    InputKind(Class<S> shape) {
        this.shape = shape;
    }

    abstract boolean recognises(S source, Opening opening) throws IOException;

    abstract List<Content> read(S source, Opening opening) throws IOException;

    final Optional<List<Content>> tryToRead(Source source, Opening opening) throws IOException {
        return shape.isInstance(source) && recognises(shape.cast(source), opening)
                ? Optional.of(read(shape.cast(source), opening))
                : Optional.empty();
    }
}
