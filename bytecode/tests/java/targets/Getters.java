/** Each plain getter is named after the field that it returns. */
public class Getters {
    static int shared;

    int number;
    long wide;
    Object cast;
    double locked;
    String block;
    Getters other;

    int number() { return number; }

    long wide() { return wide; }

    String cast() { return (String) cast; }

    synchronized double locked() { return locked; }

    String block() {
        synchronized (this) {
            return block;
        }
    }

    int computed() { return number + 1; }

    int counting() { return number++; }

    long widened() { return number; }

    int ofClass() { return shared; }

    int ofAnother() { return other.number; }

    int ofArgument(Getters argument) { return argument.number; }

    int delegated() { return number(); }

    int flagging(boolean[] flags) {
        flags[0] = true;
        return number;
    }
}
