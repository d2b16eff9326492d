package org.rocmaudit.internal.judge.kernels.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocmaudit.internal.testing.Facts;

class SelectionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amdgcnspirv gfx11-generic gfx1100 | gfx1100       | gfx1100
            amdgcnspirv gfx11-generic gfx1100 | gfx1101       | gfx11-generic
            amdgcnspirv gfx11-generic gfx1100 | gfx1170       | amdgcnspirv
            gfx1030                           | gfx1031       | none
            gfx9-generic                      | gfx90a        | none
            gfx90a:xnack+ gfx90a:xnack-       | gfx90a:xnack- | gfx90a:xnack-
            gfx90a:xnack+                     | gfx90a:xnack- | none
            gfx90a                            | gfx90a:xnack+ | gfx90a
            gfx906:xnack+ gfx9-generic        | gfx906:xnack- | gfx9-generic
            """)
    void choosesTheMostDirectEntryThatFits(String entries, String gpu, String chosen) {
        assertEquals(
                chosen,
                Selection.choose(Facts.code(entries), Facts.gpu(gpu), Facts.TABLE)
                        .map(code -> code.target().id())
                        .orElse("none"));
    }

    @Test
    void genericTargetIsServedByAllItsMembersAndNoFewer() {
        assertTrue(Selection.serves(Facts.code("gfx1200 gfx1201"), Facts.gpu("gfx12-generic"), Facts.TABLE));
        assertFalse(Selection.serves(Facts.code("gfx1201"), Facts.gpu("gfx12-generic"), Facts.TABLE));
    }
}
