package org.rocmaudit.internal.input.image;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** The names and places under which container tools keep things. */
class ImageNamingTest extends CliTest {
    private static final Tree FILES = new Tree().file("a.co", Gpu.code("gfx90a"));

    @Test
    void layerByItsDiffIdAndByItsDigestAreTwoCacheEntries() {
        byte[] tar = FILES.tar();
        Oci plain = new Oci().layer("COPY", tar, tar);
        cli.check(plain.dockerSave()
                        .file(Oci.sha256(tar) + "/layer.tar", Packer.GZIP.pack(tar))
                        .tar())
                .exits(0);
        cli.check(plain).exits(0);
    }

    @Test
    void shortNameFindsWhatDocker25Saved() {
        Oci image = new Oci().layer("COPY", FILES);
        String annotations = ",\"annotations\":{\"io.containerd.image.name\":\"docker.io/rocm/dev:6.4\"}";
        String saved = cli.word(
                Oci.layout(List.of(image), List.of(Oci.descriptor(Oci.MANIFEST_TYPE, image.manifest(), annotations)))
                        .tar());
        cli.check("docker-archive:" + saved + ":rocm/dev:6.4").exits(0);
        cli.check("docker-archive:" + saved + ":rocm/dev:6.3").exits(1).says("no image in it has");
    }

    @Test
    void podmansLoginIsSoughtUnderRunWithoutARuntimeDirectory() throws Exception {
        Path expected = Path.of("/run/containers", Programs.sh(work, "id -u").strip(), "auth.json");
        assertTrue(Credentials.authFiles(Map.of()).contains(expected));
        assertFalse(
                Credentials.authFiles(Map.of("XDG_RUNTIME_DIR", "/run/user/1")).contains(expected));
    }
}
