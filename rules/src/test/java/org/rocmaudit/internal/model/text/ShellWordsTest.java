package org.rocmaudit.internal.model.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShellWordsTest {
    @Test
    void quotesOnlyWhatAShellWouldChange() {
        assertEquals("apt:a=1:2.0~rc1+b1 a@b/%c", ShellWords.join(List.of("apt:a=1:2.0~rc1+b1", "a@b/%c")));
        assertEquals("'' 'a b' '$a' 'it'\\''s'", ShellWords.join(List.of("", "a b", "$a", "it's")));
        assertEquals("'~/a' 'a=~/b' 'a=b:~/c'", ShellWords.join(List.of("~/a", "a=~/b", "a=b:~/c")));
    }
}
