package org.rocmaudit.internal.judge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rocmaudit.internal.testing.Cli;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Programs;

/** Each damage to a real library's headers is reported exactly if the real ld.so fails on it. */
class UnloadableTest extends CliTest {
    private static final int ADDRESS = 16;
    private static final int LOAD = 1;
    private static final int HEADER_SIZE = 56;

    private record Damage(String says, Consumer<ByteBuffer> change) {
        @Override
        public String toString() {
            return says;
        }
    }

    private static int header(ByteBuffer file, int type, int skip) {
        return IntStream.range(0, file.getShort(56))
                .map(index -> (int) file.getLong(32) + index * HEADER_SIZE)
                .filter(at -> file.getInt(at) == type)
                .skip(skip)
                .findFirst()
                .orElseThrow();
    }

    private static Consumer<ByteBuffer> add(int type, int skip, int field, long amount) {
        return file -> {
            int at = header(file, type, skip) + field;
            file.putLong(at, file.getLong(at) + amount);
        };
    }

    private static void swapFirstAndLastSegment(ByteBuffer file) {
        byte[] before = file.array().clone();
        int first = header(file, LOAD, 0);
        int last = header(file, LOAD, 3);
        file.put(first, before, last, HEADER_SIZE).put(last, before, first, HEADER_SIZE);
    }

    static List<Damage> damages() {
        long far = 1L << 40;
        return List.of(
                new Damage("", file -> {}),
                new Damage("", add(LOAD, 1, 48, -4095)),
                new Damage("PT_PHDR is at", add(6, 0, ADDRESS, far)),
                new Damage("PT_DYNAMIC is at", add(2, 0, ADDRESS, far)),
                new Damage("PT_GNU_RELRO ends at", add(0x6474e552, 0, ADDRESS, far)),
                new Damage("not aligned alike", add(LOAD, 1, ADDRESS, 8)),
                new Damage("not in the order", UnloadableTest::swapFirstAndLastSegment),
                new Damage("ELF version", file -> file.putInt(20, 2)),
                new Damage("ABI version", file -> file.put(8, (byte) 1)),
                new Damage("padding", file -> file.put(15, (byte) 1)));
    }

    private void build() throws Exception {
        Programs.require("gcc", "ld.lld-22");
        Programs.sh(work, """
                mkdir t; echo 'static int x = 1; int *p = &x; int getpid(void); int f(void) { return getpid(); }' | gcc -c -fPIC -xc - -o x.o
                # Only lld gives a library a PT_PHDR.
                ld.lld-22 -shared -soname libx.so x.o -o t/libx.so
                echo 'int f(void); int main(void) { return !f(); }' | gcc -xc - -xnone t/libx.so -Wl,-rpath,'$ORIGIN' -o t/app
                """);
    }

    private void agrees(String says) throws Exception {
        assertEquals(
                says.isEmpty(),
                Programs.run(work, Map.of(), work.resolve("t/app")).exit() == 0);
        Cli.Run run = cli.run("check", "t").exits(says.isEmpty() ? 0 : 2);
        if (!says.isEmpty()) {
            run.says("binary-unloadable /libx.so", says);
            cli.run("closure", "t", "app").exits(2).says(says);
        }
    }

    @ParameterizedTest
    @MethodSource("damages")
    void agreesWithTheRealLoader(Damage damage) throws Exception {
        build();

        ByteBuffer file =
                ByteBuffer.wrap(Files.readAllBytes(work.resolve("t/libx.so"))).order(ByteOrder.LITTLE_ENDIAN);
        damage.change().accept(file);
        Files.write(work.resolve("t/libx.so"), file.array());
        agrees(damage.says());
    }

    @Test
    void packedRelocationsHaveToBeAnnounced() throws Exception {
        build();
        Programs.sh(
                work,
                "ld.lld-22 -shared -soname libx.so --pack-dyn-relocs=relr x.o $(gcc -print-file-name=libc.so.6) -o t/libx.so");
        agrees("GLIBC_ABI_DT_RELR");
    }

    @Test
    void versionsOfALibraryThatIsNoLongerNeeded() throws Exception {
        Programs.require("patchelf");
        build();
        Programs.sh(work, """
                echo 'int g(void) { return 0; }' | gcc -shared -xc - -Wl,-soname,libg.so,--default-symver -o libg.so
                echo 'int g(void); int f(void) { return g(); }' | gcc -shared -xc - -xnone libg.so -o t/libx.so
                patchelf --remove-needed libg.so t/libx.so
                """);
        agrees("needs symbol versions from libg.so");
    }
}
