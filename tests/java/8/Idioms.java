import java.util.HashSet;
import java.util.Set;
import kotlin.coroutines.Continuation;

/** Code that is hard to rewrite or to record. It uses nothing that a class file of version 45 cannot hold. */
public final class Idioms {
    private Idioms() {}

    static class Base {
        Base(Object part) {
            if (part == null) {
                throw new IllegalArgumentException();
            }
        }
    }

    static final class Derived extends Base {
        static int table;

        static {
            do {
                table++;
            } while (table < 3);
        }

        Derived(boolean isWhole) {
            super(isWhole ? new Base("part") : null);
        }

        long reuse(long wide, int narrow) {
            wide += narrow;
            narrow = table;
            try {
                return wide / narrow;
            } finally {
                table++;
            }
        }
    }

    static final class Locks {
        private int count;

        int guarded(Object lock) {
            synchronized (lock) {
                return count += Meter.twice(1);
            }
        }

        synchronized int whole() {
            return count++;
        }
    }

    static final class Suspending implements Continuation {
        private String saved;

        /** As Kotlin compiles it: it is resumed with null for each argument. */
        static Object fetch(String address, Continuation continuation) {
            Suspending state = (Suspending) continuation;
            state.saved = address == null ? state.saved : address;
            return address == null ? state.saved : "suspended";
        }

        Object invokeSuspend(Object result) {
            return fetch(null, this);
        }
    }

    public static void main(String[] arguments) {
        if (arguments[0].equals("constructors")) {
            System.out.println(new Derived(true).reuse(7, 2));
            try {
                new Derived(false);
            } catch (IllegalArgumentException refused) {
                System.out.println(refused.getStackTrace()[1]);
            }
        } else if (arguments[0].equals("locks")) {
            Locks locks = new Locks();
            for (int i = 0; i < 3000; i++) {
                locks.guarded(arguments);
                locks.whole();
            }
        } else if (arguments[0].equals("suspend")) {
            Suspending state = new Suspending();
            System.out.println(Suspending.fetch("home", state));
            System.out.println(state.invokeSuspend(null));
        } else if (arguments[0].equals("sequence")) {
            for (int i = 0; i < 1000; i++) {
                System.out.println(new Object().hashCode());
            }
        } else {
            System.out.println(new Object().hashCode());
            Set<Object> set = new HashSet<Object>();
            for (int i = 0; i < 60; i++) {
                Meter meter = new Meter();
                meter.add(i);
                set.add(meter);
                Sink.take("some", i % 2 == 0 ? meter : set);
            }
            System.out.println(new Object().hashCode());
        }
    }
}
