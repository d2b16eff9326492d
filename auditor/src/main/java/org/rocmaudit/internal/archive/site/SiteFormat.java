package org.rocmaudit.internal.archive.site;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.output.Format;

/** The dashboard, as {@code --output site=DIR} writes it. */
public final class SiteFormat implements Format.Directory<Report> {
    @Override
    public String name() {
        return "site";
    }

    @Override
    public String purpose() {
        return "keeps a dashboard with history";
    }

    @Override
    public List<Path> keyFiles(Path directory) {
        return List.of(directory.resolve(Site.HISTORY), directory.resolve(Site.REPORT));
    }

    @Override
    public void validate(Path directory, String shown) {
        new SiteDirectory(directory, shown).validate();
    }

    @Override
    public void write(Report report, Path directory, String shown, Consumer<String> notices) throws IOException {
        new SiteDirectory(directory, shown).publish(report, notices);
    }
}
