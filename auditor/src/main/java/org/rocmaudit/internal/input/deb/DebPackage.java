package org.rocmaudit.internal.input.deb;

import java.util.List;
import org.rocmaudit.internal.model.facts.Entry;

/**
 * The facts of one binary package.
 *
 * @param postinst the maintainer script, where it calls update-alternatives
 */
public record DebPackage(Stanza control, String postinst, List<Entry> entries) {}
