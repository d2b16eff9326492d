package org.rocmaudit.internal.output.html;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.rocmaudit.fixtures.Deb;
import org.rocmaudit.fixtures.Elf;
import org.rocmaudit.fixtures.Gpu;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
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

    private static final String BROKEN_NUMBERS = """
  [...document.querySelectorAll('td, th')].flatMap(e => [...e.childNodes]).filter(n => n.nodeType == 3).flatMap(n =>
    [...n.data.matchAll(/(?<!\\S)(gfx\\w+|[\\d.-]+)(?!\\S)/g)].filter(m => {
      const range = new Range();
      range.setStart(n, m.index);
      range.setEnd(n, m.index + m[0].length);
      return range.getClientRects().length > 1;
    }).map(m => m[0]))""";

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
        assertTrue(browser.value(STATUS).startsWith("\"voodoo\" is not the name of one GPU"));
    }

    @Test
    void theGpuBoxTakesTheNamesThatTheCommandLineTakes() throws Exception {
        open("page.html");
        for (String name : List.of(
                "Radeon RX 7900 XTX 24GB",
                "Navi 31",
                "gfx90a:xnack+",
                "rx7900",
                "AMD Instinct MI300X OAM",
                "Ryzen 7 7840U",
                "BC-250",
                "gfx110X-dgpu",
                "gfx12-generic")) {
            List<String> gpus = TargetTable.bundled().selectProcessors(name).stream()
                    .map(GpuTarget::processor)
                    .toList();
            assertEquals(String.join(",", gpus), browser.value("gpusNamed('" + name + "')"), name);
        }
        browser.type("#target", "Radoen 7900 XTX");
        assertTrue(browser.value(STATUS).contains("nearest: RX 7900 XTX"));
        open("page.html#%");
        assertEquals("undefined", browser.value("revealTarget()"));
    }

    @Test
    void aBrokenPackageIsMarkedButListedForAGpuOnlyIfItUsesOne() throws Exception {
        Suite.ofRocm()
                .with(new Deb("libhost")
                        .field("Depends", "libamdhip64-6, gone")
                        .library(Elf.library("libhost.so.1").needs("libamdhip64.so.6")))
                .with(new Deb("daemon")
                        .field("Depends", "libamdhip64-6")
                        .file(
                                "usr/bin/daemon",
                                Elf.program().needs("libgone.so.1").bytes()))
                .archive(cli, "--all", "--output", "site=broken")
                .says("daemon /usr/bin/daemon: libgone.so.1 not found");
        open("broken/index.html?target=gfx1100");
        assertEquals("broken-tests,liar,libhost", browser.value(ROWS));
        for (String name : List.of("libhost", "daemon")) {
            assertEquals(
                    "B", browser.value("document.querySelector('tr[data-subject=" + name + "] td').textContent"), name);
        }
        open("broken/gpu/gfx1100.html");
        assertEquals(
                "broken-tests,liar,libhost",
                browser.value("[...document.querySelector('table').querySelectorAll('a')].map(a => a.text).sort()"));
    }

    @Test
    void bothViewsSayThatAUserOfAPartialLibraryRunsInPart() throws Exception {
        Elf partial = Elf.library("libpart.so.1").bundles(Gpu.bundle("gfx90a", "gfx1100"), Gpu.bundle("gfx90a"));
        new Suite()
                .with(new Deb("libpart1").file(Deb.LIB + "libpart.so.1", partial.bytes()))
                .with(new Deb("bench")
                        .field("Depends", "libpart1")
                        .library(Elf.hip("gfx1100").needs("libpart.so.1")))
                .archive(cli, "--all", "--output", "html=partly.html");
        open("partly.html");
        assertEquals(
                "P,p",
                browser.value(
                        "[...document.querySelectorAll('[data-subject=bench] .partly')].map(e => e.textContent)"));
    }

    @Test
    void eachSignHasItsColourAndTheFindingsStayInView() throws Exception {
        browser.emulate(1280, "light");
        open("page.html");
        assertEquals(
                String.valueOf(Sign.values().length),
                browser.value(
                        "new Set([...document.querySelectorAll('[data-view=runs] .legend b')].map(e => getComputedStyle(e).backgroundColor)).size"));
        assertEquals("true", browser.value("""
                (m => (m.querySelector('table').style.width = '2000px',
                  m.querySelector('td:last-child').getBoundingClientRect().right <= innerWidth))(document.querySelector('.matrix'))"""));
    }

    @Test
    void filtersReachTheNewListAndTheSharedCauses() throws Exception {
        Deb other =
                new Deb("other-tests").field("Depends", "broken-tests").field("Maintainer", "Zo\u00e9 <z@example.org>");
        Suite.ofRocm().with(other).archive(cli, "--output", "site=shared");
        String visible =
                "[...document.querySelectorAll('#new li, [data-group] a')].filter(e => !e.closest('[hidden]')).map(e => e.dataset.subject)";
        open("shared/index.html?text=ZOE");
        assertEquals("other-tests,other-tests", browser.value(visible));
        assertEquals("(1 shown)", browser.value("document.querySelector('#new output').textContent"));
        open("shared/index.html?text=libml0-hip");
        assertEquals("libml0-hip", browser.value(visible));
        assertEquals("true", browser.value("document.querySelector('section[data-group]').hidden"));
        browser.click("nav a[href='#_trend']");
        assertEquals("Trend", browser.value("document.querySelector(':target').textContent"));
    }

    @Test
    void onAPhoneTheChosenColumnAndTheFocusAreInView() throws Exception {
        browser.emulate(390, "light");
        open("page.html?target=gfx1201");
        assertEquals(
                "true",
                browser.value(
                        "(r => r.left >= document.querySelector('.matrix th').getBoundingClientRect().right - 1 && r.right <= innerWidth)(document.querySelector('.chosen').getBoundingClientRect())"));
        open("page.html");
        assertEquals("true", browser.value("""
   (m => (m.scrollTo(0, 60), m.querySelector('tbody a').focus(),
     document.activeElement.getBoundingClientRect().top >= m.querySelector('th').getBoundingClientRect().bottom - 1))(document.querySelector('.matrix'))"""));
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
        assertTrue(browser.value("document.querySelector('.finding:target').textContent")
                .contains("liar: declares"));
        for (int step = 0; step < 3; step++) {
            browser.back();
        }
        assertEquals("broken-tests,liar,libsmi-dev", browser.value(ROWS));
    }

    @Test
    void everyPageFitsAPhoneAndADesktopAndCanBeRead() throws Exception {
        cli.run("size", Deb.clean(), "--output", "html=size.html");
        for (String page : List.of(
                "page.html",
                "site/index.html",
                "site/package/libml0-hip.html",
                "site/source/ml.html",
                "site/gpu/gfx1103.html",
                "size.html")) {
            for (int width : List.of(360, 1280)) {
                browser.emulate(width, width == 360 ? "dark" : "light");
                open(page);
                assertEquals(
                        "true",
                        browser.value(
                                "(document.querySelectorAll('details').forEach(e => e.open = true), document.documentElement.scrollWidth <= innerWidth)"),
                        page + width);
                assertTrue(Double.parseDouble(browser.value(LOWEST_CONTRAST)) >= 4.5, page + width);
                assertEquals("", browser.value(BROKEN_NUMBERS), page + width);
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
