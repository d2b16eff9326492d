package org.rocmaudit.internal.archive;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Tree;
import org.rocmaudit.internal.archive.site.SourceSummary;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.testing.Browser;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** A site of four runs, whose faults stand, are fixed, leave the suite and become unreadable on different days. */
class DashboardTest extends CliTest {
    private static final String SOURCE = "gtk+3.0";
    private static final List<String> PAST = List.of(
            "mended (first seen 2026-10-01, fixed 2026-10-02)",
            "damaged (first seen 2026-10-02, unreadable 2026-10-04)",
            "departed (first seen 2026-10-01, no longer audited 2026-10-03)");

    private static Deb sound(String name) {
        return new Deb(name).field("Source", SOURCE).field("Maintainer", "Ann <ann@example.org>");
    }

    private static Deb faulty(String name) {
        return sound(name).link(Deb.LIB + "lib" + name + ".so", "nowhere");
    }

    private void publish(int day, Deb... debs) {
        Suite suite = new Suite()
                .dated(DateTimeFormatter.RFC_1123_DATE_TIME.format(
                        LocalDate.of(2026, 10, day).atStartOfDay(ZoneOffset.UTC)));
        List.of(debs).forEach(suite::with);
        Map<String, byte[]> files = suite.files();
        if (day == 4) {
            files.put("pool/damaged.deb", new byte[99]);
        }
        Tree mirror = new Tree();
        files.forEach(mirror::file);
        cli.run("archive", mirror, "--suite", "sid", "--allow-unsigned", "--all", "--output", "site=site");
    }

    @BeforeEach
    void publishFourDays() {
        Deb alone = faulty("alone").field("Source", "alone").field("Maintainer", "bob@example.org");
        publish(1, faulty("old"), faulty("mended"), faulty("departed"), alone);
        publish(2, faulty("old"), sound("mended"), faulty("departed"), faulty("damaged"));
        publish(3, faulty("fresh"), faulty("old"), sound("mended"), faulty("damaged"));
        publish(
                4,
                faulty("fresh"),
                faulty("old"),
                sound("mended"),
                faulty("damaged").file("usr/share/more", new byte[1]));
    }

    /** The package and the dates of each item that is shown. */
    private static List<String> items(Browser browser, String selector) throws Exception {
        return browser.value(
                        "[...document.querySelectorAll('" + selector + "')].filter(e => !e.hidden)"
                                + ".map(e => e.textContent.split(/\\s+/)[1] + ' ' + e.lastElementChild.textContent).join('\\n')")
                .lines()
                .toList();
    }

    @Test
    void aTrackerFindsASourceByItsName() throws IOException {
        SourceSummary summary =
                Json.readStored(Files.readAllBytes(cli.path("site/source/gtk+3.0.json")), SourceSummary.class);
        assertEquals(List.of(SOURCE, "2026-10-04T00:00:00Z"), List.of(summary.source(), summary.date()));
        assertFalse(summary.complete());
        SourceSummary.Fault fault = summary.packages().stream()
                .filter(binary -> binary.name().equals("old"))
                .findFirst()
                .orElseThrow()
                .findings()
                .get(0);
        assertEquals(List.of("dangling-symlink", "2026-10-01"), List.of(fault.rule(), fault.firstSeen()));
        String[] pageAndId = fault.page().split("#");
        assertTrue(Files.readString(cli.path("site/" + pageAndId[0])).contains("id=\"" + pageAndId[1] + "\""));

        assertFalse(
                Files.exists(cli.path("site/source/alone.json")) || Files.exists(cli.path("site/source/alone.html")));
        assertTrue(Files.readString(cli.path("site/maintainer/bob@example.org.html"))
                .contains("No longer audited: 1"));
        cli.write("site/source/gtk+3.0.json", "{}");
        publish(5, faulty("old"));
        assertEquals("{}", Files.readString(cli.path("site/source/gtk+3.0.json")));
    }

    @Test
    void sourcesAndMaintainersSeeEveryFaultWithItsDates() throws Exception {
        try (Browser browser = new Browser(cli.path("profile"))) {
            browser.open(work.toUri() + "site/index.html");
            assertEquals(
                    List.of(
                            "old (first seen 2026-10-01)",
                            "fresh (first seen 2026-10-03)",
                            "damaged (first seen 2026-10-04)"),
                    items(browser, "#_standing li"));
            browser.click("a[href^='source/']");
            assertEquals(PAST, items(browser, "details:not(#new) li"));
            browser.click("a[href^='../maintainer/']");
            assertEquals(PAST, items(browser, "details:not(#new) li"));
            assertTrue(
                    browser.value("document.querySelector('table').innerText").contains("(first seen 2026-10-03)"));

            browser.emulate(360, "light");
            for (String page : List.of("source/gtk%2B3.0.html", "index.html")) {
                browser.open(work.toUri() + "site/" + page);
                assertEquals("true", browser.value("document.body.scrollWidth <= document.body.clientWidth"), page);
            }
        }
    }

    @Test
    void aMaintainersFilterKeepsWhatWasFixedOrHasLeft() throws Exception {
        publish(5, sound("old"), sound("mended"), faulty("damaged"));
        String gone = "#fixed li, #no-longer-audited li";
        try (Browser browser = new Browser(cli.path("profile"))) {
            browser.open(work.toUri() + "site/index.html?text=ann@&severity=3");
            assertEquals(
                    List.of(
                            "old (first seen 2026-10-01, fixed 2026-10-05)",
                            "damaged (first seen 2026-10-04, fixed 2026-10-05)",
                            "fresh (first seen 2026-10-03, no longer audited 2026-10-05)"),
                    items(browser, gone));
            browser.open(work.toUri() + "site/index.html?text=bob@");
            assertEquals(List.of(), items(browser, gone));
        }
    }
}
