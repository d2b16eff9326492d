package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.image.ImageStore;
import org.rocmaudit.internal.input.image.LocalStore;
import org.rocmaudit.internal.input.run.ReadTools;

/** Gives the content of the archives and image parts in a folder, whose entries hold only facts. */
interface Members {
    /** The files of the folder, as the documents and layers of an image. */
    ImageStore store();

    /** Reads the archive at this path as an input of its own. */
    List<Content> open(String path, ReadRequest request) throws IOException;

    /** For a folder with random access to its files. {@link StreamedMembers} serves any other. */
    static Members of(Function<String, Optional<Blob>> files, ReadTools tools) {
        LocalStore store = new LocalStore(files, tools);
        return new Members() {
            @Override
            public ImageStore store() {
                return store;
            }

            @Override
            public List<Content> open(String path, ReadRequest request) throws IOException {
                return store.part(path).read(content -> request.open(new Source.Data(content, null)));
            }
        };
    }
}
