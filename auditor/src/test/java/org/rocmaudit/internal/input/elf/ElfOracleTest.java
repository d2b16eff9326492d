package org.rocmaudit.internal.input.elf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSymbol;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Symbols;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** What our own readers make of real files must be what jelf makes of them, or readelf where jelf has no parser. */
class ElfOracleTest extends CliTest {

    static Stream<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        Stream.of("plain.so", "aarch64.so", "i686.so", "powerpc64.so", "mixed.so")
                .forEach(name -> files.add(TOP.resolve("fixtures/samples/" + name)));
        Path java = Path.of(System.getProperty("java.home"));
        try (Stream<Path> libraries = Files.list(java.resolve("lib"))) {
            libraries.filter(file -> file.toString().endsWith(".so")).sorted().forEach(files::add);
        }
        files.add(java.resolve("bin/java"));
        Stream.of("libc.so.6", "libstdc++.so.6", "libm.so.6")
                .map(name -> Path.of("/usr/lib/x86_64-linux-gnu", name))
                .forEach(files::add);
        return files.stream().filter(Files::isRegularFile);
    }

    private static ElfLayout layout(Path file) throws IOException {
        return ElfLayout.read(Bytes.of(Files.readAllBytes(file)), Limits.STANDARD);
    }

    private static Linkage linkage(Path file) throws IOException {
        return DynamicReader.read(layout(file), List.of(), Limits.STANDARD).linkage();
    }

    private Set<String> relocated(Path file) throws Exception {
        Programs.require("readelf");
        return Set.copyOf(Words.split(
                Programs.run(work, Map.of(), "readelf", "-rW", file.toAbsolutePath())
                        .out(),
                "@"));
    }

    private static String text(ElfFile elf, long tag) {
        return elf.getDynamicSection().entries.stream()
                .filter(entry -> entry.d_tag == tag)
                .map(entry -> elf.getDynamicStringTable().get((int) entry.d_val_or_ptr))
                .findFirst()
                .orElse(null);
    }

    @ParameterizedTest
    @MethodSource("files")
    void sectionsAndTagsAreJelfs(Path file) throws IOException {
        ElfFile elf = ElfFile.from(file.toFile());
        assertEquals(
                IntStream.range(1, elf.e_shnum)
                        .mapToObj(index -> elf.getSection(index).header)
                        .map(header -> new Section(
                                header.getName(), header.sh_type, header.sh_flags, header.sh_offset, header.sh_size))
                        .toList(),
                layout(file).sections());
        Linkage ours = linkage(file);
        assertEquals(elf.getDynamicSection().getNeededLibraries(), ours.needed());
        assertEquals(
                Arrays.asList(text(elf, 14), text(elf, 15), text(elf, 29)),
                Arrays.asList(ours.soname(), ours.rpath(), ours.runpath()));
    }

    @ParameterizedTest
    @MethodSource("files")
    void symbolsAreJelfs(Path file) throws Exception {
        ElfFile elf = ElfFile.from(file.toFile());
        Set<String> relocated = relocated(file);
        List<ElfSymbol> theirs = Stream.of(elf.getDynamicSymbolTableSection().symbols)
                .filter(symbol -> symbol.getBinding() != ElfSymbol.BINDING_LOCAL)
                .toList();
        Symbols ours = linkage(file).symbols();
        assertEquals(
                theirs.stream()
                        .filter(symbol -> symbol.st_shndx != 0)
                        .map(symbol -> symbol.getName().getBytes(UTF_8))
                        .map(name -> Symbols.hash(name, 0, name.length))
                        .sorted()
                        .toList(),
                LongStream.of(ours.definitions())
                        .map(definition -> definition & ~0xffffL)
                        .boxed()
                        .toList());
        assertEquals(
                theirs.stream()
                        .filter(symbol -> symbol.st_shndx == 0 && symbol.getBinding() != ElfSymbol.BINDING_WEAK)
                        .map(ElfSymbol::getName)
                        .filter(relocated::contains)
                        .toList(),
                ours.allReferences().stream().map(Symbols.Reference::name).toList());
    }

    @ParameterizedTest
    @MethodSource("files")
    void versionsAreReadelfs(Path file) throws Exception {
        Set<String> relocated = relocated(file);
        Symbols ours = linkage(file).symbols();
        List<String> undefined = new ArrayList<>();
        for (String line : Programs.run(work, Map.of(), "readelf", "-W", "--dyn-syms", file.toAbsolutePath())
                .out()
                .lines()
                .toList()) {
            Matcher symbol = Pattern.compile("(GLOBAL|UNIQUE) +\\w+ +(?:\\[.*\\] +)?(\\w+) ([^@ ]+)(@*)(\\S*)")
                    .matcher(line);
            if (!symbol.find()) {
                continue;
            }
            byte[] name = symbol.group(3).getBytes(UTF_8);
            if (symbol.group(2).equals("UND")) {
                undefined.add(symbol.group(3) + symbol.group(4) + symbol.group(5));
            } else if (!symbol.group(5).isEmpty()) {
                Function<String, Symbols.Reference> at = version -> new Symbols.Reference(
                        "", new Symbols.Version(version, null), Symbols.hash(name, 0, name.length));
                assertTrue(ours.defines(at.apply(symbol.group(5))), line);
                assertFalse(ours.defines(at.apply("OTHER")), line);
            }
        }
        undefined.removeIf(symbol -> !relocated.contains(symbol.split("@")[0]));
        assertEquals(
                undefined,
                ours.allReferences().stream().map(Symbols.Reference::toString).toList());
    }
}
