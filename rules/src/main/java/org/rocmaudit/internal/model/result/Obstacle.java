package org.rocmaudit.internal.model.result;

import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.text.Detail;

/**
 * One thing that keeps a unit from being shown to run.
 *
 * @param file the unit itself, or the library that has the fault
 */
public record Obstacle(Node file, Cause cause, Detail detail) {}
