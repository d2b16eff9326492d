package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.repository.Mirror;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.RepositoryClient;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.repository.Trust;
import org.rocmaudit.internal.archive.run.ArchiveRun;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.FuzzTargets;

class ArchiveRunTest extends CliTest {
    @Test
    void unexpectedExceptionCostsOnlyItsOwnPackage() throws IOException {
        Tree pool = new Tree();
        Stream.of("a", "b", "c", "d").forEach(name -> pool.file(name + ".deb", new Deb(name).bytes()));
        ArchiveRequest request = new ArchiveRequest(
                cli.word(pool), null, List.of(), List.of(), List.of(), new Trust(List.of(), true, true));
        Repository real = RepositoryClient.of(request, FuzzTargets.TOOLS, work).load();
        Mirror breaksOnB = name -> {
            if (name.equals("b.deb")) {
                throw new IllegalStateException("while reading");
            }
            return real.mirrors().apply(real.packages().get(0)).file(name);
        };
        List<String> seen = new ArrayList<>();
        ArchiveRun.Sink breaksOnC = (input, unpretended, sources) -> {
            Subject subject = input.subject();
            if (subject.name().equals("c") && subject.wasRead()) {
                throw new IllegalStateException("while judging");
            }
            seen.add(
                    subject.readState() instanceof ReadState.Failed failed
                            ? failed.cause().replaceFirst(" at \\[.*", "")
                            : subject.name());
        };
        new ArchiveRun(
                        new Repository(
                                any -> breaksOnB, null, real.packages(), List.of(), List.of(), real.publication()),
                        new PackageSet(real.packages()),
                        FuzzTargets.TOOLS,
                        new ArchiveRun.Setting(new Assembler(List.of(), Placement.AS_IS), List.of(), SourceIndex.NONE),
                        breaksOnC)
                .read(real.packages());
        String crash = ": internal error, not audited: java.lang.IllegalStateException: while ";
        assertEquals(List.of("a", "b" + crash + "reading", "c" + crash + "judging", "d"), seen);
    }
}
