package org.rocmaudit.internal.slim.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.fixtures.Out;
import org.rocmaudit.fixtures.Packer;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.LocalRegistry;
import org.rocmaudit.internal.testing.Programs;

/** Images for several GPUs share their layers. */
class FleetTest extends CliTest {
    private static final Tree BASE = new Tree().file("etc/os-release", "ID=x").file("etc/secret", "old");

    private static Oci image() {
        return new Oci()
                .layer("FROM", BASE)
                .layer(
                        "RUN install",
                        new Tree().with("usr/", ExactCopyTest.rocblas()).file("usr/share/noise", Out.noise(700_000)))
                .layer("COPY", new Tree().file("app/model", "weights").file("etc/secret", "new"));
    }

    private Map<?, ?> inspect(String arguments) throws Exception {
        Programs.require("skopeo");
        return Json.read(Programs.sh(work, "skopeo inspect --raw " + arguments).getBytes(UTF_8), Map.class);
    }

    private List<String> layersOf(String image) throws Exception {
        return ((List<?>) inspect(image).get("layers"))
                .stream()
                        .map(layer -> (String) ((Map<?, ?>) layer).get("digest"))
                        .toList();
    }

    private Cli.Run slim(Object input, String gpu, Object... more) {
        return cli.run(
                "extract",
                input,
                "--target",
                gpu,
                "--thin",
                "--keep-layers",
                "--to",
                "oci:fleet:" + gpu,
                List.of(more));
    }

    @Test
    void onlyTheLastLayerDependsOnTheGpuOrTheWrapping() throws Exception {
        slim(image(), "gfx90a").exits(0);
        slim(Packer.GZIP.pack(image().layout().tar()), "gfx1100", "--jobs", "1").exits(0);
        List<String> one = layersOf("oci:fleet:gfx90a");
        List<String> other = layersOf("oci:fleet:gfx1100");
        assertEquals(4, one.size());
        assertEquals(one.subList(0, 3), other.subList(0, 3));
        assertEquals("sha256:" + Oci.sha256(image().blob(0)), one.get(0));
        assertEquals("sha256:" + Oci.sha256(image().blob(2)), one.get(2));
        assertEquals(
                "usr/lib/kernels.co\n" + "usr/lib/rocblas/library/TensileLibrary_HH_fallback.dat\n"
                        + "usr/lib/rocblas/library/TensileLibrary_HH_fallback_gfx90a.hsaco\n"
                        + "usr/lib/rocblas/library/TensileLibrary_lazy_gfx90a.dat\n",
                Programs.sh(
                        work, "tar -tf fleet/blobs/" + one.get(3).replace(':', '/') + " | grep -v /$ | LC_ALL=C sort"));
        cli.run("supports", "gfx90a", "oci:fleet:gfx90a").exits(0);
        cli.run("supports", "gfx90a", "oci:fleet:gfx1100").exits(2);
    }

    @Test
    void theHistoryNamesTheSourceAndTheTargets() throws Exception {
        slim(image(), "gfx90a").exits(0);
        List<?> history = (List<?>) inspect("--config oci:fleet:gfx90a").get("history");
        assertEquals(Map.of("created_by", "RUN install"), history.get(2));
        assertEquals(
                Map.of(
                        "created",
                        "1970-01-01T00:00:00Z",
                        "created_by",
                        "rocm-audit extract --target gfx90a --thin",
                        "comment",
                        "from sha256:" + Oci.sha256(image().manifest())),
                history.get(4));
    }

    @Test
    void annotationsAreKeptAndATagThatExistsIsRefused() throws Exception {
        Programs.require("umoci");
        cli.run("extract", image(), "--to", "oci:fleet:full").exits(0);
        Programs.sh(work, "umoci config --image fleet:full --manifest.annotation licence=MIT");
        slim("oci:fleet:full", "gfx90a").exits(0);
        assertEquals("MIT", ((Map<?, ?>) inspect("oci:fleet:gfx90a").get("annotations")).get("licence"));
        String index = Files.readString(work.resolve("fleet/index.json"));
        slim("oci:fleet:full", "gfx90a").exits(1).says("has the tag gfx90a already");
        assertEquals(index, Files.readString(work.resolve("fleet/index.json")));
    }

    @Test
    void aFileThatIsLeftOutIsInNoLayer() throws Exception {
        slim(image().dockerSave().tar(), "gfx90a", "--without", "/etc/secret").exits(0);
        for (String layer : layersOf("oci:fleet:gfx90a")) {
            assertFalse(
                    Programs.sh(work, "tar -tf fleet/blobs/" + layer.replace(':', '/'))
                            .contains("secret"),
                    layer);
        }
    }

    @Test
    void aPatternAlsoRemovesWhatALaterLayerDeleted() throws Exception {
        Tree keys = new Tree().file("keys/secret", "1").file("keys/public", "2").file("secret.pem", "3");
        Tree deletions = new Tree()
                .file("keys/.wh.secret", "")
                .file(".wh.secret.pem", "")
                .file("ca.pem", "4");
        Oci image = image().layer("COPY", keys).layer("RUN rm", deletions);
        slim(image, "gfx90a", "--without", "/keys", "--without", "*.pem").exits(0);
        String layer = layersOf("oci:fleet:gfx90a").get(3).replace(':', '/');
        assertEquals("", Programs.sh(work, "tar -tf fleet/blobs/" + layer + " | sed '\\,/$,d'"));
    }

    @Test
    void aDirectoryThatAFileReplacedStaysHidden() throws Exception {
        Oci image = new Oci()
                .layer("FROM", new Tree().file("lib/kernels.co/old", ""))
                .layer("RUN install", ExactCopyTest.rocblas());
        slim(image, "gfx90a").exits(0);
        String layer = layersOf("oci:fleet:gfx90a").get(2).replace(':', '/');
        assertEquals("lib/kernels.co\n", Programs.sh(work, "tar -tf fleet/blobs/" + layer + " | grep kernels"));
    }

    @Test
    void aFailureLeavesTheLayoutAsItWas() throws Exception {
        cli.run("extract", image(), "--to", "oci:fleet:full").exits(0);
        cli.run("extract", image(), "--target", "gfx90a", "--thin", "--keep-layers", "--to", "oci:trial:v")
                .exits(0);
        // A directory stands in the way of one of the new blobs.
        Programs.sh(work, "mkdir -p fleet/blobs/sha256/$(LC_ALL=C ls trial/blobs/sha256 | tail -1)/x");
        String snapshot = "find fleet | sort; cat fleet/index.json";
        String before = Programs.sh(work, snapshot);
        slim(image(), "gfx90a").exits(1);
        assertEquals(before, Programs.sh(work, snapshot));
    }

    @Test
    void aLayoutWithAnEmptyMarkerKeepsItsTags() throws Exception {
        slim(image(), "gfx90a").exits(0);
        cli.write("fleet/oci-layout", "");
        slim(image(), "gfx1100").exits(0);
        cli.run("supports", "gfx90a", "oci:fleet:gfx90a").exits(0);
    }

    @Test
    void aFileThatALaterLayerDeletedCanBeLeftOut() throws Exception {
        slim(image().layer("RUN rm", new Tree().file("etc/.wh.secret", "")), "gfx90a", "--without", "/etc/secret")
                .exits(0);
        for (String layer : layersOf("oci:fleet:gfx90a")) {
            assertFalse(
                    Programs.sh(work, "tar -tf fleet/blobs/" + layer.replace(':', '/'))
                            .contains("/secret"),
                    layer);
        }
    }

    @Test
    void layersCanBeKeptOnlyFromAnImageToAnImage() {
        slim(ExactCopyTest.rocblas(), "gfx90a").exits(1).says("needs an image");
        cli.run("extract", image(), "--keep-layers", "--to", "out").exits(1).says("needs an image");
    }

    @Test
    void theShippedLoopPushesImagesThatShareTheirLayers() throws Exception {
        Programs.require("skopeo");
        cli.write(
                "bin/rocm-audit",
                "#!/bin/sh\nexec '%s/bin/java' -cp '%s' org.rocmaudit.Main \"$@\" --no-cache\n"
                        .formatted(System.getProperty("java.home"), System.getProperty("java.class.path")));
        Path loop = Path.of(System.getProperty("top"), "src/ci/slim-fleet.sh");
        try (LocalRegistry registry = LocalRegistry.start(work, "", "")) {
            String repository = "docker://" + registry.host() + "/demo";
            Programs.sh(
                    work,
                    "chmod +x bin/*; PATH=$PWD/bin:$PATH '%s' %s %s --dest-tls-verify=false --insecure-policy"
                            .formatted(loop, cli.word(image()), repository));
            Set<String> layers = new HashSet<>();
            for (String family : List.of("cdna2", "rdna2", "rdna3")) {
                layers.addAll(layersOf("--tls-verify=false " + repository + ":" + family));
            }
            assertEquals(3 + 3, layers.size());
        }
    }
}
