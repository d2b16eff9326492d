package org.rocmaudit.internal.judge;

import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.application.Bystanders;
import org.rocmaudit.internal.judge.contents.Declaration;
import org.rocmaudit.internal.judge.contents.Inventory;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.gaps.Gaps;
import org.rocmaudit.internal.judge.kernels.runtime.Runtimes;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.start.Startup;
import org.rocmaudit.internal.judge.verdict.Application;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * What the rules read about one subject. Each part answers one question.
 *
 * @param assumptions what may be absent, because something else will bring it
 * @param inventory what it holds
 * @param declaration what its field says
 * @param closures how its binaries load
 * @param runtimes which HIP, ROCr and comgr its system has
 * @param startup whether it starts, if it is an image
 * @param application whose answer it is
 * @param owners which Python or conda package has each file
 * @param bystanders which files of an environment have nothing to do with a GPU
 * @param gaps which targets it lacks
 * @param unreadable its own files that could not be read, and those of its context that it needs
 * @param installed for a whole system, the audits of the packages in it
 */
public record Audit(
        Subject subject,
        Policy policy,
        Assumptions assumptions,
        Inventory inventory,
        Declaration declaration,
        ClosureReview closures,
        Runtimes runtimes,
        Startup startup,
        Application application,
        Owners owners,
        Bystanders bystanders,
        Gaps gaps,
        List<Node> unreadable,
        List<Audit> installed) {

    public boolean isComplete() {
        return subject.wasRead() && unreadable.isEmpty();
    }

    public List<Audit> withInstalled() {
        return Stream.concat(Stream.of(this), installed.stream()).toList();
    }
}
