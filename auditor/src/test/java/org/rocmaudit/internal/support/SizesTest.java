package org.rocmaudit.internal.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.OptionalLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizesTest {
    private static OptionalLong optional(Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    @ParameterizedTest
    @CsvSource({
        "4096, 4096, 4096",
        "7b, 7, 7",
        "64M, 64000000, 67108864",
        "64mb, 64000000, 67108864",
        "2GiB, 2147483648, 2147483648",
        "2Ki, 2048,",
        "2iB, , 2",
        "1.5GB, 1500000000,",
        "3 kB, 3000,",
        "999999999999999T, 9223372036854775807, 2305843009213693952",
        "1.GB, ,",
        "-1, ,",
        "M, ,"
    })
    void budgetsAndLimitsKeepTheirOwnSpellings(String text, Long budget, Long limit) {
        assertEquals(optional(budget), Sizes.ofBudget(text));
        assertEquals(optional(limit), Sizes.ofLimit(text));
    }

    @ParameterizedTest
    @CsvSource({"1.2 MB, 1250000", "17 B, 17", "17, 17", "libm.so.6,"})
    void aRoundedSizeStandsForTheLargestThatItMayBe(String text, Long largest) {
        assertEquals(optional(largest), Sizes.largestShownAs(text));
    }
}
