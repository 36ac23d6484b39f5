package java.precedent;

import static java.precedent.Memory.UNSAFE;

import jdk.internal.vm.annotation.ForceInline;

/** Where a chunk has the references of its open calls, so that an exit need not repeat those that are unchanged. */
final class EntryBytes {
    private static final int MAX_REFERENCES = 128;

    /** A start and an end for each, by its index among the thread's open references. */
    private final long[] bounds = new long[2 * MAX_REFERENCES];

    /** Those below it belong to calls of earlier chunks. */
    private int first;

    void beginChunk() {
        first = MAX_REFERENCES;
    }

    @ForceInline
    void note(int index, long start, long end) {
        if (index < MAX_REFERENCES) {
            first = Math.min(first, index);
            bounds[2 * index] = start;
            bounds[2 * index + 1] = end;
        }
    }

    /** Takes back a value that reads as it did at entry, and returns the new end. An object's id and turn stay. */
    @ForceInline
    long shorten(int index, long start, long end) {
        if (index < first || index >= MAX_REFERENCES || UNSAFE.getByte(null, start) != UNSAFE.getByte(null, bounds[2 * index])) {
            return end;
        }
        long content = Identities.after(start);
        long before = Identities.after(bounds[2 * index]);
        if (end - content != bounds[2 * index + 1] - before || !Wire.areEqual(content, before, (int) (end - content))) {
            return end;
        }
        Wire.erase(content, end);
        return Wire.tag(content, Wire.UNCHANGED);
    }
}
