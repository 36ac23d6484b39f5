package java.precedent;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;

/** Numbers objects without keeping them alive. When the table is full, new objects go unnumbered until some die. */
final class Identities {
    // How an object appears in an event.
    static final int MENTIONED = 0;
    static final int CALLED = 1;
    static final int CONSTRUCTED = 2;

    static final int MAX_BYTES = 1 + 2 * Wire.MAX_NUMBER_BYTES;

    /** The first turn of an object that may have been called while the table was full. */
    private static final int UNKNOWN_PAST = 1 << 30;

    private static final long TURN = Native.fieldOffset(Entry.class, "turn");

    /** An entry takes about 50 bytes, so the table stays under 0.5% of the application's heap. */
    private static final long MAX_ENTRIES = Math.min(1 << 18, Runtime.getRuntime().maxMemory() / 10_000);

    private static final Lock LOCK = new Lock();
    private static volatile Entry[] table = new Entry[256];
    private static int count;
    private static int askedSinceSweep;
    private static long lastId;
    private static boolean wasFull;

    private Identities() {}

    /** Writes the object's id and turn, if it has or can get them. */
    static long write(long at, Object object, int appearance) {
        int hash = System.identityHashCode(object);
        Entry entry = find(object, hash);
        if (entry == null && (entry = add(object, hash, appearance)) == null) {
            return at;
        }
        at = Wire.number(Wire.number(at, Wire.IDENTIFIED), entry.id);
        int turn = appearance == CALLED ? Memory.UNSAFE.getAndAddInt(entry, TURN, 1) : entry.turn;
        return Wire.number(at, turn & 0xffffffffL);
    }

    /** Passes over what {@link #write} wrote at an address, if anything. */
    static long after(long at) {
        return Wire.isTag(at, Wire.IDENTIFIED) ? Wire.afterNumber(Wire.afterNumber(at + 1)) : at;
    }

    /** Without the lock it may miss an entry that a sweep is moving, and {@link #add} then looks again. */
    private static Entry find(Object object, int hash) {
        Entry[] entries = table;
        Entry entry = entries[hash & (entries.length - 1)];
        while (entry != null && (entry.hash != hash || entry.get() != object)) {
            entry = entry.next;
        }
        return entry;
    }

    @DontInline
    private static Entry add(Object object, int hash, int appearance) {
        long thread = Threads.id();
        Entry entry = null;
        try {
            LOCK.acquire(thread);
            if ((entry = find(object, hash)) != null) {
                return entry;
            }
            if (++askedSinceSweep >= table.length) {
                sweep();
            }
            wasFull |= count >= MAX_ENTRIES;
            if (count < MAX_ENTRIES) {
                entry = new Entry(object, hash, ++lastId);
                entry.turn = wasFull && appearance != CONSTRUCTED ? UNKNOWN_PAST : 0;
                Entry[] entries = table;
                entry.next = entries[hash & (entries.length - 1)];
                entries[hash & (entries.length - 1)] = entry;
                count++;
            }
        } catch (OutOfMemoryError full) {
            Threads.current().stopForFullHeap();
        } finally {
            if (LOCK.holder == thread) {
                LOCK.holder = 0;
            }
        }
        return entry;
    }

    /** The table is whole at every call in here, since any of them may overflow the stack. */
    private static void sweep() {
        Entry[] entries = table;
        for (int bucket = 0; bucket < entries.length; bucket++) {
            Entry kept = null;
            for (Entry entry = entries[bucket]; entry != null; entry = entry.next) {
                if (entry.get() != null) {
                    kept = entry;
                    continue;
                } else if (kept == null) {
                    entries[bucket] = entry.next;
                } else {
                    kept.next = entry.next;
                }
                count--;
            }
        }
        askedSinceSweep = 0;
        if (2 * count > entries.length && entries.length < MAX_ENTRIES) {
            table = doubled(entries);
        }
    }

    private static Entry[] doubled(Entry[] entries) {
        Entry[] larger = new Entry[2 * entries.length];
        for (Entry entry : entries) {
            while (entry != null) {
                Entry next = entry.next;
                entry.next = larger[entry.hash & (larger.length - 1)];
                larger[entry.hash & (larger.length - 1)] = entry;
                entry = next;
            }
        }
        return larger;
    }

    static final class Entry extends WeakReference<Object> {
        final int hash;
        final long id;
        int turn;
        Entry next;

        Entry(Object object, int hash, long id) {
            super(object);
            this.hash = hash;
            this.id = id;
        }
    }
}
