package org.rocmaudit.internal.read.deb;

import java.util.List;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.Stanza;

/**
 * The facts of one binary package.
 *
 * @param postinst the maintainer script, where it calls update-alternatives
 */
public record DebPackage(Stanza control, String postinst, List<Entry> entries) {}
