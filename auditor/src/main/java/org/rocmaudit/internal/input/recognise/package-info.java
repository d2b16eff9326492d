/**
 * Stage 1, Recognise: tells what each input is, and hands it to its reader. {@code InputReader} is the entry. An input
 * goes from {@code NameRecogniser} to {@code DataRecogniser} if it is a file, and on to {@code FolderRecogniser} if it
 * is a directory or an archive.
 */
@NullMarked
package org.rocmaudit.internal.input.recognise;

import org.jspecify.annotations.NullMarked;
