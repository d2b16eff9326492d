package org.rocmaudit.internal.slim.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.fixtures.Oci;
import org.rocmaudit.internal.testing.CliTest;

/** A wheel that is written is one that pip and PyPI take. */
class WheelTest extends CliTest {
    private static final String NAME = "my_p-1.0-py3-none-any.whl";
    private static final String INFO = "my_p-1.0.dist-info/";
    private static final String KERNELS = "my_p-1.0.data/platlib/p/k.co";

    static String row(String path, byte[] content) {
        byte[] hash = HexFormat.of().parseHex(Oci.sha256(content));
        return path + ",sha256=" + Base64.getUrlEncoder().withoutPadding().encodeToString(hash) + "," + content.length;
    }

    private static Map<String, byte[]> signedFiles() {
        Map<String, byte[]> files = new TreeMap<>();
        files.put(KERNELS, Gpu.bundle("gfx90a", "gfx1100"));
        files.put("my_p-1.0.data/scripts/run", "#!python\n".getBytes(UTF_8));
        files.put("p/__init__.py", new byte[0]);
        files.put(INFO + "METADATA", "Name: My.P\r\nVersion: 1.0\r\n\r\nVersion: text\r\n".getBytes(UTF_8));
        files.put(INFO + "WHEEL", "Wheel-Version: 1.0\n".getBytes(UTF_8));
        files.put(INFO + "RECORD", recordOf(files, INFO).getBytes(UTF_8));
        files.put(INFO + "RECORD.p7s", new byte[] {0x30, (byte) 0x82, 0, (byte) 0xff});
        return files;
    }

    private static String recordOf(Map<String, byte[]> files, String info) {
        return files.keySet().stream()
                        .filter(path -> !path.contains("RECORD"))
                        .map(path -> row(path, files.get(path)) + "\r\n")
                        .collect(Collectors.joining())
                + info + "RECORD,,\r\n";
    }

    private String wheel(Map<String, byte[]> files, String time) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(cli.path(NAME)))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(LocalDateTime.parse(time));
                zip.putNextEntry(entry);
                zip.write(file.getValue());
            }
        }
        Files.createDirectories(cli.path("out"));
        return NAME;
    }

    private String wheel() throws IOException {
        return wheel(signedFiles(), "2024-05-06T07:08:10");
    }

    private Map<String, byte[]> unzip(String name) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(cli.path(name)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                assertFalse(entry.getCrc() == -1, entry + " has a data descriptor");
                files.put(entry.getName(), zip.readAllBytes());
            }
        }
        return files;
    }

    private String list() throws IOException {
        return Files.readString(cli.path("list")).replace('\t', ' ');
    }

    @Test
    void wheelInWhichNothingChangesKeepsItsRecordAndSignature() throws IOException {
        cli.run("extract", wheel(), "--to", "out/" + NAME, "--list", "list")
                .exits(0)
                .omits("signature");
        Map<String, byte[]> result = unzip("out/" + NAME);
        assertEquals(signedFiles().keySet(), result.keySet());
        signedFiles().forEach((path, content) -> assertArrayEquals(content, result.get(path), path));
        assertEquals("", list());
    }

    @Test
    void thinnedWheelGetsATrueRecordAndLosesItsSignature() throws IOException {
        cli.run(
                        "extract",
                        wheel(),
                        "--target",
                        "gfx1100",
                        "--thin",
                        "--without",
                        "run",
                        "--to",
                        "out/" + NAME,
                        "--list",
                        "list")
                .exits(0)
                .says("dropped the signature /" + INFO + "RECORD.p7s", "wrote 5 files");
        Map<String, byte[]> result = unzip("out/" + NAME);
        assertEquals(recordOf(result, INFO), new String(result.get(INFO + "RECORD"), UTF_8));
        assertEquals("""
                rewritten /my_p-1.0.data/platlib/p/k.co
                removed /my_p-1.0.data/scripts/run
                rewritten /my_p-1.0.dist-info/RECORD
                removed /my_p-1.0.dist-info/RECORD.p7s
                """, list());
    }

    @Test
    void localVersionGoesIntoTheMetadataAndTheDirectories() throws IOException {
        String name = "my_p-1.0+gfx1100-py3-none-any.whl";
        cli.run("extract", wheel(), "--to", name, "--list", "list").exits(0).says("dropped the signature");
        Map<String, byte[]> result = unzip(name);
        String info = "my_p-1.0+gfx1100.dist-info/";
        assertEquals(
                "Name: My.P\r\nVersion: 1.0+gfx1100\r\n\r\nVersion: text\r\n",
                new String(result.get(info + "METADATA"), UTF_8));
        assertEquals(recordOf(result, info), new String(result.get(info + "RECORD"), UTF_8));
        Stream<String> added =
                result.keySet().stream().filter(path -> path.contains("+")).map(path -> "added /" + path);
        Stream<String> removed = signedFiles().keySet().stream()
                .filter(path -> path.startsWith("my_p"))
                .map(path -> "removed /" + path);
        assertEquals(Stream.concat(added, removed).toList(), list().lines().toList());
        cli.run("extract", name, "--to", "my_p-1.0+other-py3-none-any.whl").exits(0);
        cli.run("extract", name, "--to", "out/" + NAME).exits(1).says("pip would reject it");
    }

    @ParameterizedTest
    @CsvSource({
        "My.P-1.0.0, 0",
        "my_p-v1-2b, 0",
        "other-1.0, 1",
        "my-1.0, 1",
        "my_p-1.1, 1",
        "my_p-1.0rc1, 1",
        "my_p-10, 1",
        "my_p-2.0+x, 1",
        "my_p-1.0+, 1",
        "my_p-1.0-gfx1100, 1"
    })
    void nameMustBeOneThatPipTakes(String start, int exit) throws IOException {
        String name = start + "-py3-none-any.whl";
        cli.run("extract", wheel(), "--to", name).exits(exit);
        assertEquals(exit == 0, Files.exists(cli.path(name)));
    }

    @ParameterizedTest
    @CsvSource({
        "1.0-RC1, 1rc1, true",
        "1.0.alpha, 1a0, true",
        "1.0-2, 1.post2, true",
        "1.dev01+A-b, 1dev1+a.b, true",
        "1a1, 1b1, false",
        "1.0.1, 1.1, false",
        "1!1, 1, false"
    })
    void versionsAreComparedInTheirNormalForm(String one, String other, boolean same) {
        assertEquals(same, new WheelName("p", one).hasVersionOf(new WheelName("p", other)));
    }

    /** The first time does not exist in Berlin, where summer time began. */
    @ParameterizedTest
    @CsvSource({
        "2024-03-31T02:30, '', 2024-03-31T02:30",
        "2024-03-31T02:30, 1700000000, 2023-11-14T22:13:20",
        "2024-03-31T02:30, 0, 1980-01-01T00:00",
        "2099-01-02T03:04, '', 2099-01-02T03:04"
    })
    void timesAreKeptAlikeInEveryZone(String time, String sourceDate, String expected) throws IOException {
        String input = wheel(signedFiles(), time);
        TimeZone usual = TimeZone.getDefault();
        try {
            for (String zone : List.of("Europe/Berlin", "UTC")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                cli.env("SOURCE_DATE_EPOCH", sourceDate)
                        .run("extract", input, "--to", "my_p-1.0-py3-none-" + zone.charAt(0) + ".whl")
                        .exits(0);
            }
            try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(cli.path("my_p-1.0-py3-none-E.whl")))) {
                assertEquals(LocalDateTime.parse(expected), zip.getNextEntry().getTimeLocal());
            }
        } finally {
            TimeZone.setDefault(usual);
        }
        assertEquals(-1, Files.mismatch(cli.path("my_p-1.0-py3-none-E.whl"), cli.path("my_p-1.0-py3-none-U.whl")));
    }

    @Test
    void recordThatWasMissingIsListedUnderItsNewName() throws IOException {
        Map<String, byte[]> files = signedFiles();
        files.remove(INFO + "RECORD");
        cli.run("extract", wheel(files, "2024-05-06T07:08"), "--to", "my_p-1.0+a-py3-none-any.whl", "--list", "list")
                .exits(0);
        assertEquals(
                List.of("added /my_p-1.0+a.dist-info/RECORD"),
                list().lines().filter(line -> line.endsWith("/RECORD")).toList());
    }

    @Test
    void condaPackageIsNoDestination() throws IOException {
        cli.run("extract", wheel(), "--to", "x.conda").exits(1).says("write a directory");
        assertFalse(Files.exists(cli.path("x.conda")));
    }
}
