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

    private final ReadTools tools;
    private final Http http;
    private final RegistryAuth auth;
    private final URI base;

    private Registry(ImageName image, ReadTools tools) throws BadInputException {
        this.tools = tools;
        this.http = new Http(tools.http());
        this.auth = new RegistryAuth(http, image, tools);
        String scheme = tools.http().allowDowngrade() ? "http" : "https";
        this.base = Http.parse(scheme + "://" + image.apiHost() + "/v2/" + image.repository() + "/")
                .orElseThrow(() -> new BadInputException("'" + image.host() + "' is not a host name"));
    }

    public static Image pull(String name, String platform, ReadTools tools) throws IOException {
        ImageName image = ImageName.parse(name);
        Registry registry = new Registry(image, tools);
        byte[] topManifest;
        try {
            topManifest = registry.manifest(image.reference());
        } catch (IOException e) {
            throw Failures.within("manifest", e);
        }
        return new ImageReader(registry, registry::downloadAgain, tools, new ImageChoice("", platform))
                .read("/manifest", topManifest);
    }

    private byte[] manifest(String reference) throws IOException {
        List<String> expectedDigests = new ArrayList<>();
        boolean isDigest = reference.contains(":");
        if (isDigest) {
            expectedDigests.add(reference);
        }
        Download.Opener request = range -> {
            Map<String, String> headers = new HashMap<>(range);
            headers.put("Accept", MANIFEST_TYPES);
            HttpResponse<InputStream> response = auth.get(base.resolve("manifests/" + reference), headers);
            expectedDigests.addAll(response.headers().allValues("Docker-Content-Digest"));
            return response;
        };
        try (InputStream body = new Download(http, request, count -> {})) {
            byte[] json = tools.limits().readAll(body, "the manifest");
            for (String digest : expectedDigests) {
                Digest.parse(digest).verify(json);
            }
            return json;
        }
    }

    @Override
    public byte[] manifest(Descriptor descriptor) throws IOException {
        return manifest(descriptor.parsedDigest().toString());
    }

    /** The layout's name /blobs/sha256/HEX is blobs/sha256:HEX in the registry's API. */
    private InputStream open(String name) throws IOException {
        URI address = base.resolve("blobs/" + name.substring("/blobs/".length()).replace('/', ':'));
        return new Download(http, range -> auth.get(address, range), tools.progress()::advance);
    }

    private void downloadAgain(Set<Rereader.Member> blobs, Rereader.Visitor visitor) throws IOException {
        List<Rereader.Member> sorted = new ArrayList<>(blobs);
        sorted.sort(Comparator.comparing(Rereader.Member::path));
        for (Rereader.Member blob : sorted) {
            try (InputStream in = open(blob.path())) {
                visitor.file(blob, Cursor.over(in));
            }
        }
    }

    @Override
    public byte[] document(String name) throws IOException {
        try (InputStream in = open(name)) {
            return tools.limits().readAll(in, "the configuration");
        }
    }

    @Override
    public ScannedLayer layer(LayerClaim claim) throws IOException {
        tools.progress().expect(claim.size());
        return claim.read(() -> open(claim.name()), tools);
    }

    @Override
    public boolean has(String name) {
        return true;
    }
}
