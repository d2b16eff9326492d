package org.rocmaudit.internal.model.facts;

/**
 * One kernel as it was compiled for one target.
 *
 * @param bytes the size of its machine code; 0 where its symbol states no size
 * @param lds bytes of local memory for each workgroup
 * @param scratch bytes of private memory for each work-item, not counting a dynamic stack
 */
public record Kernel(
        String name, long bytes, int vgprs, int sgprs, long lds, long scratch, int vgprSpills, int sgprSpills) {
    public Kernel sized(long size) {
        return new Kernel(name, size, vgprs, sgprs, lds, scratch, vgprSpills, sgprSpills);
    }
}
