package org.rocmaudit.internal.model.target;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TargetNamesTest {
    private static TargetNames.Mention only(String name) {
        assertEquals(1, TargetNames.in(name).size(), name);
        return TargetNames.in(name).get(0);
    }

    @Test
    void aNameIsForOneProcessorOrCoversAFamily() {
        assertTrue(only("libk_gfx90a-xnack+.so").is("gfx90a"));
        assertTrue(only("K_GFX1100.co").is("gfx1100"));
        assertTrue(only("k_gfx10-3-generic.hsaco").is("gfx10-3-generic"));
        assertTrue(only("TensileLibrary_lazy_gfx1250-strict.dat").is("gfx1250-strict"));
        assertFalse(only("amd-gfx11xx").is("gfx11"));
        assertTrue(only("amd-gfx11xx").covers("gfx1151"));
        assertFalse(only("amd-gfx110X").covers("gfx1151"));
        assertEquals(new TargetNames.Mention("gfx90a", "68", false), only("gfx90a68.db"));
        assertEquals(List.of(), TargetNames.in("libgfx.so"));
    }

    @Test
    void alternativesShareTheirNameWithStars() {
        assertEquals("a-*/libk_*.so", TargetNames.withStars("a-gfx11xx/libk_gfx90a:xnack-.so"));
        assertEquals(Optional.of("/gfx/libk_"), TargetNames.beforeTarget("/gfx/libk_gfx90a.so"));
    }
}
