package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.image.Image;
import org.rocmaudit.internal.read.image.Registry;

/** An image in a registry. */
final class RegistryKind extends InputKind<Source.Named> {
    RegistryKind() {
        super(Source.Named.class);
    }

    @Override
    boolean recognises(Source.Named source, Opening opening) {
        return source.name().prefix() == InputName.Prefix.REGISTRY;
    }

    @Override
    List<Content> read(Source.Named source, Opening opening) throws IOException {
        Image image = Registry.pull(source.name().place(), opening.wanted().platform(), opening.tools());
        return List.of(new Content.Layered(source.name().shown(), image));
    }
}
