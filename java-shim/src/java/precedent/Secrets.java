package java.precedent;

import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/** Asks the agent whether a text must be masked, before it is written anywhere, and remembers the answers. */
final class Secrets {
    // Verdicts.
    static final int CLEAN = 0;
    static final int SECRET = 1;
    /** It is the name of a secret, such as the key {@code db.password}. */
    static final int NAME = 2;
    /** It is such a name as a command line has it: {@code --password}. */
    static final int FLAG = 3;

    /** A text's hash, length and verdict, and the epoch in which it was given. Racing writes lose only an answer. */
    private static final long[] VERDICTS = new long[8192];

    /** Changes when a new secret is known, since a text that was clean may hold it. */
    private static final AtomicInteger EPOCH = new AtomicInteger(1);

    private Secrets() {}

    @ForceInline
    static int verdict(String text) {
        int hash = text.hashCode();
        long key = (long) hash << 32 | (text.length() & 0x3ff) << 22 | (EPOCH.get() & 0xfffff) << 2;
        int index = (hash ^ hash >>> 13) & (VERDICTS.length - 1);
        long known = VERDICTS[index];
        return (known & ~3L) == key ? (int) known & 3 : ask(text, key, index);
    }

    /** The text was seen under a secret's name, so it is masked from now on wherever it appears. */
    static void learn(String text) {
        if (verdict(text) != SECRET && Native.learnSecret(text, Threads.current().thread)) {
            EPOCH.incrementAndGet();
        }
    }

    @DontInline
    private static int ask(String text, long key, int index) {
        int verdict = Native.verdict(text);
        VERDICTS[index] = key | verdict;
        return verdict;
    }
}
