/** Synchronized code, which the JIT compiles only if its locks pair up on every path. */
public class Locks {
    private int count;

    Locks(Object lock) {
        synchronized (lock) {
            count = lock.hashCode();
        }
    }

    synchronized int whole() { return ++count; }

    int block(Object lock) {
        synchronized (lock) {
            if (count == 0) return whole();
            return count;
        }
    }

    long nested(Object lock) {
        try {
            synchronized (this) {
                synchronized (lock) {
                    for (int i = 0; i < 3; i++) if (whole() == 7) return i;
                }
            }
        } finally {
            block(lock);
        }
        return -1;
    }

    public static void main(String[] arguments) {
        System.out.println(new Locks("lock").nested("lock"));
    }
}
