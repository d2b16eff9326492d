package org.rocmaudit.internal.judge.load;

import org.rocmaudit.internal.facts.Node;

/**
 * A file to which the user has limited the audit.
 *
 * @param path as given, since a library keeps the $ORIGIN of the path by which it is opened
 * @param named false where only its directory, or a program that loads it, was named
 */
public record EntryPoint(Node file, String path, boolean named) {}
