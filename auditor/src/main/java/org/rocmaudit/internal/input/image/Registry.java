package org.rocmaudit.internal.input.image;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.http.Download;
import org.rocmaudit.internal.support.http.Http;

/** A pull-only client for the OCI distribution specification. */
public final class Registry implements ImageStore {
    private static final String MANIFEST_TYPES = String.join(
            ", ",
            "application/vnd.oci.image.index.v1+json",
            "application/vnd.oci.image.manifest.v1+json",
            "application/vnd.docker.distribution.manifest.list.v2+json",
            "application/vnd.docker.distribution.manifest.v2+json");

    private final ReadTools reader;
    private final Http http;
    private final RegistryAuth auth;
    private final URI base;

    private Registry(ImageName image, ReadTools reader) throws BadInputException {
        this.reader = reader;
        this.http = new Http(reader.http());
        this.auth = new RegistryAuth(http, image, reader);
        String scheme = reader.http().allowDowngrade() ? "http" : "https";
        this.base = Http.parse(scheme + "://" + image.apiHost() + "/v2/" + image.repository() + "/")
                .orElseThrow(() -> new BadInputException("'" + image.host() + "' is not a host name"));
    }

    public static Image pull(String name, String platform, ReadTools reader) throws IOException {
        ImageName image = ImageName.parse(name);
        Registry registry = new Registry(image, reader);
        byte[] top;
        try {
            top = registry.manifest(image.reference());
        } catch (IOException e) {
            throw Failures.within("manifest", e);
        }
        return new ImageReader(registry, registry::downloadAgain, reader, new ImageChoice("", platform))
                .read("/manifest", top);
    }

    private byte[] manifest(String reference) throws IOException {
        List<String> digests = new ArrayList<>(reference.contains(":") ? List.of(reference) : List.of());
        Download.Opener request = range -> {
            Map<String, String> headers = new HashMap<>(range);
            headers.put("Accept", MANIFEST_TYPES);
            HttpResponse<InputStream> response = auth.get(base.resolve("manifests/" + reference), headers);
            digests.addAll(response.headers().allValues("Docker-Content-Digest"));
            return response;
        };
        try (InputStream body = new Download(http, request, count -> {})) {
            byte[] json = reader.limits().readAll(body, "the manifest");
            for (String digest : digests) {
                Digest.parse(digest).verify(json);
            }
            return json;
        }
    }

    @Override
    public byte[] manifest(Descriptor descriptor) throws IOException {
        return manifest(descriptor.parsedDigest().toString());
    }

    private InputStream open(String name) throws IOException {
        URI address = base.resolve("blobs/" + name.substring("/blobs/".length()).replace('/', ':'));
        return new Download(http, range -> auth.get(address, range), reader.progress()::advance);
    }

    private void downloadAgain(Set<Rereader.Member> blobs, Rereader.Visitor visitor) throws IOException {
        for (Rereader.Member blob : blobs.stream()
                .sorted(Comparator.comparing(Rereader.Member::path))
                .toList()) {
            try (InputStream in = open(blob.path())) {
                visitor.file(blob, Cursor.over(in));
            }
        }
    }

    @Override
    public byte[] document(String name) throws IOException {
        try (InputStream in = open(name)) {
            return reader.limits().readAll(in, "the configuration");
        }
    }

    @Override
    public ScannedLayer layer(LayerClaim claim) throws IOException {
        reader.progress().expect(claim.size());
        return claim.read(() -> open(claim.name()), reader);
    }

    @Override
    public boolean has(String name) {
        return true;
    }
}
