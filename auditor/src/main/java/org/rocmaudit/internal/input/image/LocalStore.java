package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Function;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.support.BadInputException;

/** An image store whose files can be opened in any order: a directory, a zip or an uncompressed tar archive. */
public record LocalStore(Function<String, Optional<Blob>> parts, ReadTools tools) implements ImageStore {
    public Blob part(String name) throws BadInputException {
        return parts.apply(name).orElseThrow(() -> absent(name));
    }

    static BadInputException absent(String name) {
        return new BadInputException(name.substring(1) + " is missing");
    }

    @Override
    public byte[] document(String name) throws IOException {
        try (InputStream in = part(name).open()) {
            return tools.limits().readAll(in, name);
        }
    }

    @Override
    public ScannedLayer layer(LayerClaim claim) throws IOException {
        return claim.read(part(claim.name()), tools);
    }

    @Override
    public boolean has(String name) {
        return parts.apply(name).isPresent();
    }
}
