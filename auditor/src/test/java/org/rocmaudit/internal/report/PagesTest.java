package org.rocmaudit.internal.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.internal.testing.Browser;
import org.rocmaudit.internal.testing.CliTest;
import org.rocmaudit.internal.testing.Suite;

/** The pages, as a browser shows them. */
class PagesTest extends CliTest {
    private static final String ROWS =
            "[...document.querySelectorAll('section:not([hidden]) tbody tr:not([hidden])')].map(row => row.dataset.subject).sort()";
    private static final String STATUS = "document.getElementById('shown').textContent";
    private static final String LOWEST_CONTRAST = """
            Math.min(...[...document.querySelectorAll('body *')].filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim())).map(e => {
              const light = c => c.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255).map(v => v <= .03928 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
                  .reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
              let behind = e;
              while (getComputedStyle(behind).backgroundColor == 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
              const ratio = light(getComputedStyle(e).color) / light(getComputedStyle(behind).backgroundColor);
              return Math.max(ratio, 1 / ratio);
            }))""";

    private Browser browser;

    @BeforeEach
    void start() throws Exception {
        Suite.ofRocm()
                .archive(
                        cli,
                        "--expect",
                        "gfx900,gfx906,gfx908,gfx90a,gfx942,gfx1010,gfx1101,gfx1102,gfx1200,gfx1201",
                        "--suppress",
                        "expected-target-missing",
                        "--output",
                        "html=page.html",
                        "--output",
                        "site=site");
        browser = new Browser(cli.path("profile"));
    }

    @AfterEach
    void stop() throws Exception {
        if (browser != null) {
            browser.close();
        }
    }

    private void open(String page) throws Exception {
        browser.open(work.toUri() + page);
    }

    @Test
    void filtersLiveInTheAddressAndSurviveReloadAndBack() throws Exception {
        open("page.html");
        browser.type("#target", "rx 7900 xtx");
        assertEquals("broken-tests,liar", browser.value(ROWS));
        browser.type("#text", "declares 1 target");
        browser.reload();
        assertEquals("liar", browser.value(ROWS));
        assertEquals("1 of 10 shown, that do not fully run on gfx1100", browser.value(STATUS));
        browser.back();
        assertEquals("broken-tests,liar", browser.value(ROWS));
        browser.click("#view option[value=built]");
        assertEquals("?target=rx+7900+xtx&view=built", browser.value("location.search"));
        assertEquals("broken-tests,liar", browser.value(ROWS));
        open("page.html?text=libhipblas.so.2+nothing");
        assertEquals("Nothing matches: 0 of 10 shown", browser.value(STATUS));
        open("page.html?target=voodoo");
        assertEquals("\"voodoo\" is not the name of one GPU", browser.value(STATUS));
    }

    @Test
    void linksGoByNameAndLeadBack() throws Exception {
        open("page.html?severity=3#libml0-hip");
        assertEquals(
                "true",
                browser.value(
                        "document.getElementById('libml0-hip').open && !document.getElementById('libml0-hip').hidden"));
        open("site/index.html");
        browser.click("#severity option[value='3']");
        browser.click("section:not([hidden]) a[href='package/liar.html']");
        browser.click("a[href^='../maintainer/']");
        assertEquals("<script>alert(1)</script>", browser.value("document.querySelector('h1').textContent"));
        browser.click("a[href*='#liar/field-without-gpu-code']");
        assertEquals("finding", browser.value("document.querySelector(':target').className"));
        for (int step = 0; step < 3; step++) {
            browser.back();
        }
        assertEquals("broken-tests,liar,libsmi-dev", browser.value(ROWS));
    }

    @Test
    void everyPageFitsAPhoneAndADesktopAndCanBeRead() throws Exception {
        cli.run("size", Deb.clean(), "--output", "html=size.html");
        for (String page : List.of(
                "page.html", "site/index.html", "site/package/libml0-hip.html", "site/gpu/gfx1103.html", "size.html")) {
            for (int width : List.of(390, 1280)) {
                browser.emulate(width, width == 390 ? "dark" : "light");
                open(page);
                assertEquals(
                        "true",
                        browser.value(
                                "(document.querySelectorAll('details').forEach(e => e.open = true), document.documentElement.scrollWidth <= innerWidth)"),
                        page + width);
                assertTrue(Double.parseDouble(browser.value(LOWEST_CONTRAST)) >= 4.5, page + width);
            }
        }
        browser.emulate(390, "light");
        open("page.html");
        assertEquals("true,0,0", browser.value("""
                (m => (m.scrollTo(999, 999), [m.scrollTop > 0 && m.scrollLeft > 0,
                  Math.round(m.querySelector('tbody th').getBoundingClientRect().left - m.getBoundingClientRect().left),
                  Math.round(m.querySelector('th.target').getBoundingClientRect().top - m.getBoundingClientRect().top)]))(document.querySelector('.matrix'))"""));
    }
}
